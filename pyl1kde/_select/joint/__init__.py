"""Yatracos' rule for a bandwidth matrix."""
