"""What ``fit`` returns. A result is read-only, and answers from one record of its fit."""

from typing import TypeAlias

from pyl1kde.results.base import Results
from pyl1kde.results.bootstrap import Bootstrap
from pyl1kde.results.grouped import GroupedJointResults, GroupedResults
from pyl1kde.results.joint import JointResults
from pyl1kde.results.model import Model
from pyl1kde.results.prediction import Prediction
from pyl1kde.results.single import Comparison, L1KDEResults

AnyResults: TypeAlias = L1KDEResults | JointResults | GroupedResults | GroupedJointResults

__all__ = [
    "AnyResults",
    "Bootstrap",
    "Comparison",
    "GroupedJointResults",
    "GroupedResults",
    "JointResults",
    "L1KDEResults",
    "Model",
    "Prediction",
    "Results",
]
