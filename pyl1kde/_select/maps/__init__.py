"""Choosing a map, its edges and a degree from the data."""
