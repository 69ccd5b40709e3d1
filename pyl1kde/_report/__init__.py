"""Summaries and plots, from records. Results import them on demand, since they load slowly."""
