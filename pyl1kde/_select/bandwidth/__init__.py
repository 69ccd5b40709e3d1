"""Bandwidth rules, as functions of a sorted sample."""
