"""What R calls. Nothing here may import rpy2, which can abort an R that is already running."""
