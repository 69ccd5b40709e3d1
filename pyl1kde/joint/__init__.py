"""Joint densities of several variables.

Users' arrays are (n, d). The numerics hold points as (d, n), so that NumPy's loops run along the
long axis.
"""
