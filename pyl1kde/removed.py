"""What is left of the data in a fit that was saved with ``remove_data=True``."""

from typing import Any

from pyl1kde.data import Data
from pyl1kde.joint.data import JointData


class _Removed:
    """The names, counts and bounds. Whatever asks for the rows gets one error."""

    has_rows = False

    def __init__(self, names: Any, nobs: int, dropped: int, bounds: Any) -> None:
        vars(self).update(endog_names=names, nobs=nobs, n_dropped=dropped, bounds=bounds)
        vars(self).update(weights=None, row_labels=None)

    def __getattr__(self, name: str) -> Any:
        if name not in ("endog", "samples", "cloud"):
            raise AttributeError(name)
        raise ValueError(
            "this needs the data, but the fit was saved with remove_data=True; "
            "use the original fit, or one saved with its data"
        )


class RemovedData(_Removed, Data):
    """Of one variable."""


class RemovedJointData(_Removed, JointData):
    """Of several variables."""
