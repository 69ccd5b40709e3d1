"""Studies and benchmarks. Run each as ``python -m validation.<name>``."""
