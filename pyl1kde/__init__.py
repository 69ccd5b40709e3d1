"""Kernel density estimation in L1: one call for a right density on any data.

Examples
--------
>>> import numpy as np
>>> res = L1KDE(np.random.default_rng(0).exponential(size=2000)).fit()
>>> round(res.pdf(0.5), 1)
0.6
"""

from typing import TYPE_CHECKING

from pyl1kde import adapters, transforms
from pyl1kde._cautions import FitWarning, GroupWarning, WeightWarning
from pyl1kde._estimate.kernels import KERNELS, Kernel
from pyl1kde._fit.replay import JointMaps
from pyl1kde._select.bandwidth.paper import MinimumDistance
from pyl1kde._select.bandwidth.selection import MatrixSelection, Selection
from pyl1kde.bandwidths import (
    BandwidthWarning,
    bw_bcv,
    bw_hns,
    bw_hpi,
    bw_hscv,
    bw_l1,
    bw_nrd,
    bw_nrd0,
    bw_sj,
    bw_ucv,
    bw_yatracos,
)
from pyl1kde.distances import yatracos_distances
from pyl1kde.files import _unpickle as _unpickle
from pyl1kde.files import load, load_pickle
from pyl1kde.models import L1KDE, GroupedL1KDE, JointL1KDE
from pyl1kde.results import (
    Bootstrap,
    Comparison,
    GroupedJointResults,
    GroupedResults,
    JointResults,
    L1KDEResults,
    Prediction,
)
from pyl1kde.theory.best_transform import BestTransform, best_transform
from pyl1kde.theory.difficulty import Difficulty, difficulty

if TYPE_CHECKING:
    from pyl1kde._report.tables import TextSummary

__version__ = "0.1.0"

__all__ = [
    "KERNELS",
    "L1KDE",
    "BandwidthWarning",
    "BestTransform",
    "Bootstrap",
    "Comparison",
    "Difficulty",
    "FitWarning",
    "GroupWarning",
    "GroupedJointResults",
    "GroupedL1KDE",
    "GroupedResults",
    "JointL1KDE",
    "JointMaps",
    "JointResults",
    "Kernel",
    "L1KDEResults",
    "MatrixSelection",
    "MinimumDistance",
    "Prediction",
    "Selection",
    "TextSummary",
    "WeightWarning",
    "adapters",
    "best_transform",
    "bw_bcv",
    "bw_hns",
    "bw_hpi",
    "bw_hscv",
    "bw_l1",
    "bw_nrd",
    "bw_nrd0",
    "bw_sj",
    "bw_ucv",
    "bw_yatracos",
    "difficulty",
    "load",
    "load_pickle",
    "transforms",
    "yatracos_distances",
]


def __getattr__(name: str) -> "type[TextSummary]":
    """Summaries need statsmodels, which takes longer to import than a fit takes."""
    if name != "TextSummary":
        raise AttributeError(f"module 'pyl1kde' has no attribute {name!r}")
    from pyl1kde._report.tables import TextSummary

    return TextSummary
