"""Kernel estimates as distributions: from a sample and a bandwidth to pdf, cdf and ppf."""
