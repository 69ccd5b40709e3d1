"""The benchmark: every public feature, from Python and from R, beside its peers in one run."""
