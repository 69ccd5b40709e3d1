"""What a result knows of its model."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

import numpy as np

from pyl1kde._input.arrays import read_only
from pyl1kde._sample.data import Data
from pyl1kde._typing import Counts, Floats, Interval

if TYPE_CHECKING:
    import pandas as pd


Fitted = TypeVar("Fitted", covariant=True)


@dataclass(frozen=True, eq=False, repr=False)
class Model(ABC, Generic[Fitted]):
    """The read-only data of an `L1KDE` or a `JointL1KDE`."""

    _data: Data

    @abstractmethod
    def fit(self, *args: Any, **options: Any) -> Fitted:
        """Estimate the distribution."""

    @staticmethod
    @abstractmethod
    def _holding(data: Data) -> "Model[Any]":
        """The model of data that are already checked."""

    @property
    def endog(self) -> Floats:
        """The complete rows, in their order; intervals are (n, 2). Rows from Dask are not kept."""
        return cast(Floats, self._data.units.places(read_only(self._data.rows)))

    @property
    def weights(self) -> Floats | None:
        """The weights of those rows."""
        return None if self._data.weights is None else read_only(self._data.weights)

    @property
    def freq_weights(self) -> Counts | None:
        """The number of times that each of those rows occurs, if the data are a table."""
        return self._data.counts

    @property
    def row_labels(self) -> "pd.Index | None":
        """The labels of those rows, if they came from pandas."""
        return self._data.labels

    @property
    def endog_names(self) -> str | list[str]:
        """The variable's name, or a list for several. By default "y", or "y1", "y2" and so on."""
        return list(self._data.names) if self._data.is_joint else self._data.names[0]

    @property
    def bounds(self) -> Interval | Floats:
        """The declared bounds, infinite where there is none. Several variables have a row each."""
        bounds = self._data.bounds
        return (
            read_only(np.array(bounds)) if self._data.is_joint else self._data.units.pair(bounds[0])
        )

    @property
    def period(self) -> Interval | None:
        """The ends of one turn, if the data are periodic."""
        return self._data.circle and self._data.units.pair(self._data.circle)

    @property
    def nobs(self) -> int:
        """The number of complete rows with a positive weight, each as often as it occurs."""
        return self._data.nobs

    @property
    def n_dropped(self) -> int:
        """The number of rows dropped as incomplete."""
        return self._data.dropped
