"""The result of a fit of several variables."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyl1kde._infer.joint_fit import JointFit
from pyl1kde._input.arrays import read_only
from pyl1kde._input.queries import Values
from pyl1kde._input.rows import position
from pyl1kde._input.scalars import as_share, read_rng
from pyl1kde._select.bandwidth.selection import MatrixSelection
from pyl1kde._typing import Floats, Seed
from pyl1kde.results.base import DistributionResults
from pyl1kde.results.model import Model
from pyl1kde.results.single import L1KDEResults
from pyl1kde.transforms import Identity, Transform

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from pyl1kde.r._check.joint import JointAgreement


@dataclass(frozen=True, eq=False, repr=False)
class JointResults(DistributionResults[JointFit]):
    """A fitted joint distribution. It is read-only, and can be saved or pickled.

    Methods that take points want the variables along the last axis, or by name in a frame. They
    return a float for one point, a Series for a frame, and otherwise an array. A point with a
    missing value gives NaN.

    Attributes
    ----------
    model : JointL1KDE
        The data.

    Examples
    --------
    >>> from pyl1kde import L1KDE
    >>> res = L1KDE([[0, 0], [2, 0], [0, 2], [2, 2]]).fit(bw=1.0)
    >>> round(res.pdf([1, 1]), 4), round(res.marginal(0).cdf(1), 4)
    (0.0585, 0.5)
    """

    model: Model["JointResults"]

    @property
    def H(self) -> Floats:
        """The kernel's covariance on the transformed scale: the bandwidth matrix, as in ks."""
        return read_only(self._fit.plan.bandwidth)

    @property
    def bw(self) -> Floats:
        """The kernel's standard deviation along each transformed variable. `H` adds its tilt."""
        return read_only(np.sqrt(self.H.diagonal()))

    @property
    def transform(self) -> tuple[Transform | None, ...]:
        """Each variable's map, or None for one that was smoothed as it is."""
        return tuple(None if each == Identity() else each for each in self._fit.plan.transforms)

    @property
    def selection(self) -> MatrixSelection:
        """How the bandwidth matrix was chosen, with the candidates and their distances."""
        return self._fit.plan.selection

    def pdf(self, x: ArrayLike) -> Values:
        """The density at `x`."""
        return self._fit.at(self._fit.distribution.pdf, self._fit.data.variables(x, "x"))

    evaluate = pdf

    def logpdf(self, x: ArrayLike) -> Values:
        """The logarithm of `pdf`, which stays finite where that underflows."""
        return self._fit.at(self._fit.distribution.logpdf, self._fit.data.variables(x, "x"))

    def rvs(self, size: int | tuple[int, ...] | None = None, rng: Seed = None) -> Floats:
        """Random draws, with the variables along the last axis: one point if `size` is None."""
        return self._fit.draws(size, read_rng(rng))

    def marginal(self, column: int | str) -> L1KDEResults:
        """The distribution of one variable, given by name or place, under the joint estimate.

        It has every method of a fit of one variable. Fitting the column alone is more accurate,
        since the joint bandwidth is wider than one variable needs.
        """
        fit = self._fit.marginal(position(column, self._fit.data.names, "column"))
        return L1KDEResults(fit, self.model._holding(fit.data))

    @np.errstate(all="ignore")
    def hdr_level(self, level: float = 0.95) -> float:
        """The height of `pdf` that bounds the highest-density region of probability `level`.

        It comes from a fixed set of quasi-random draws, and the region's mass is good to 0.005.

        Examples
        --------
        >>> from pyl1kde import L1KDE
        >>> x = np.random.default_rng(0).normal(size=(2000, 2))
        >>> res = L1KDE(x).fit()
        >>> round(float(np.mean(res.pdf(x) >= res.hdr_level(0.9))), 1)
        0.9
        """
        return self._fit.distribution.hdr_level(as_share(level, "level"))

    def plot(
        self,
        ax: "Axes | None" = None,
        *,
        levels: ArrayLike = (0.25, 0.5, 0.75, 0.95),
        points: bool = True,
        **style: Any,
    ) -> "Axes | NDArray[np.object_]":
        """Draw the contours that enclose the probabilities `levels`, over the data's `points`.

        Two variables give one Axes. More give an array of Axes, with each pair's contours below
        the diagonal and each marginal on it. `style` goes to Matplotlib's ``contour``.
        """
        from pyl1kde._report.contours import plot_joint

        return plot_joint(self._fit, ax, levels, points, style)

    def cross_validate(self) -> "JointAgreement":
        """Check the density against ks, and put its bandwidths beside ours. See `pyl1kde.r`."""
        from pyl1kde.r._check.joint import check_joint

        return check_joint(self._fit.data, read_rng(0))

    def __repr__(self) -> str:
        widths = ", ".join(f"{width:.4g}" for width in self.bw)
        return (
            f"<JointResults of {self.model.endog_names}: nobs={self.nobs:.0f}, "
            f"degree={self.degree}, bw=[{widths}]>"
        )
