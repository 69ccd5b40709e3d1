"""Kernel density estimation in L1: one call for a right density on any data.

Examples
--------
>>> import numpy as np
>>> res = L1KDE(np.random.default_rng(0).exponential(size=2000)).fit()
>>> round(res.pdf(0.5), 1)
0.6
"""

from pyl1kde import adapters, transforms
from pyl1kde._estimate.kernels import KERNELS
from pyl1kde._select.bandwidth.paper import MinimumDistance
from pyl1kde.distances import yatracos_distances
from pyl1kde.files import load
from pyl1kde.groups import GroupedResults, GroupWarning
from pyl1kde.joint.model import JointL1KDE
from pyl1kde.joint.results import JointResults
from pyl1kde.model import L1KDE
from pyl1kde.pickles import _unpickle as _unpickle
from pyl1kde.pickles import load_pickle
from pyl1kde.results import FitWarning, L1KDEResults
from pyl1kde.rules import (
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
from pyl1kde.theory.best_transform import best_transform
from pyl1kde.theory.difficulty import difficulty

__version__ = "0.1.0"

__all__ = [
    "KERNELS",
    "L1KDE",
    "BandwidthWarning",
    "FitWarning",
    "GroupWarning",
    "GroupedResults",
    "JointL1KDE",
    "JointResults",
    "L1KDEResults",
    "MinimumDistance",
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
