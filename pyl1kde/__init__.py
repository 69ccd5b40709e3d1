"""Kernel density estimation in L1."""
