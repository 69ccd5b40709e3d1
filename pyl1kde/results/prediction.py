"""The density at given points, with its bands."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from pyl1kde._infer.bands import Bands
from pyl1kde._input.scalars import as_share
from pyl1kde._typing import Floats

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Prediction:
    """What ``get_prediction`` returns.

    Attributes
    ----------
    points, predicted_mean : ndarray
        The points, and the density there.
    covers : str
        What the bands cover, in words.
    """

    points: Floats
    predicted_mean: Floats
    _index: "pd.Index | None"
    _bands: Bands
    _numbers: Floats

    covers = (
        "The bands are for the true density: they allow for smoothing bias and the fit's choices, "
        "but not for features too narrow for the sample to show. The pointwise band (mean_ci) "
        "holds at each point on its own, on average over the mass. The simultaneous band holds at "
        "once wherever it is given, and is NaN where the data are too sparse."
    )

    def summary_frame(self, alpha: float = 0.05) -> "pd.DataFrame":
        """The density (`mean`), its standard error, and both bands at level 1 - `alpha`."""
        import pandas as pd

        columns = self._bands.at(self._numbers, as_share(alpha, "alpha"))
        frame = pd.DataFrame(columns, index=self._index)
        frame.attrs["covers"] = self.covers
        return frame

    def __repr__(self) -> str:
        return f"<Prediction at {len(self.points)} points. {self.covers}>"
