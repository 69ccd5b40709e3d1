"""Fits as plain values of any version, and those as files. docs/format.md specifies them."""
