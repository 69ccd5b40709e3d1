"""The check against R, which runs R through rpy2."""
