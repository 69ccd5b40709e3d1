"""Time every public feature beside its peers, and exit with status 1 if a bar is missed."""

import argparse
import sys
from importlib import import_module

import numpy as np

from validation.report import judge

# A process's peak memory never falls, so the part that reads it comes first.
PARTS = ("beyond_memory", "fits", "features", "adapting", "in_r", "in_ggplot", "joint")

if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m validation.speed", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"some of {', '.join(PARTS)}; all by default")
    rng = np.random.default_rng(7)
    parts = [import_module(f"validation.speed.{p}") for p in parser.parse_args().parts or PARTS]
    sys.exit(judge([bar for part in parts for bar in part.measure(rng)]))
