"""The warnings that making and fitting a model can give."""

import warnings

from pyl1kde._infer.fit import Fit
from pyl1kde._infer.joint_fit import JointFit
from pyl1kde._input.counts import look_like_counts
from pyl1kde._sample.data import Data


class FitWarning(UserWarning):
    """A fit disagrees with its own data, and redoing it did not help."""


class GroupWarning(UserWarning):
    """A group could not be fitted, and was left out."""


class WeightWarning(UserWarning):
    """The `weights` look like the counts of a table, which belong in `freq_weights`."""


def warn_of_counts(*members: Data) -> None:
    if members and all(
        data.counts is None
        and data.weights is not None
        and not data.is_joint
        and look_like_counts(data.rows, data.weights)
        for data in members
    ):
        message = (
            "weights look like the counts of a table, but as weights each line is one observation. "
            "If they are counts, pass them as freq_weights"
        )
        warnings.warn(message, WeightWarning, stacklevel=3)


def warn_of_doubts(record: Fit | JointFit, prefix: str = "") -> None:
    for doubt in record.plan.doubts if isinstance(record, Fit) else ():
        warnings.warn(prefix + doubt, FitWarning, stacklevel=3)
