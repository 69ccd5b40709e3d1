"""Summaries and plots. They load statsmodels and Matplotlib, so results import them on demand."""
