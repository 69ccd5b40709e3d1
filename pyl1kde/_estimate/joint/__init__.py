"""Kernel estimates in several dimensions, as distributions."""
