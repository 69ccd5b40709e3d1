"""The result of a fit of several variables."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, cast, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyl1kde._fit.replay import JointMaps
from pyl1kde._infer.bootstrap import REPLICATES
from pyl1kde._infer.joint_fit import JointFit
from pyl1kde._input.arrays import read_only
from pyl1kde._input.frames import frame, stacked
from pyl1kde._input.grids import read_lines
from pyl1kde._input.queries import Values
from pyl1kde._input.rows import position
from pyl1kde._input.scalars import as_share, read_rng
from pyl1kde._select.bandwidth.selection import MatrixSelection
from pyl1kde._typing import Floats, Seed
from pyl1kde.results.base import DistributionResults
from pyl1kde.results.model import Model
from pyl1kde.results.single import L1KDEResults

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from pyl1kde.r._check.joint import JointAgreement


Size = int | tuple[int, ...] | None


@dataclass(frozen=True, eq=False, repr=False)
class JointResults(DistributionResults[JointFit]):
    """A fitted joint distribution. It is read-only, and can be saved or pickled.

    Methods that take points want the variables along the last axis, or by name in a frame. They
    return a float for one point, a Series for a frame, and otherwise an array. A point with a
    missing value gives NaN. Where some of a point's values are atoms, `pdf` is their probability
    times the density of the others.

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
        """The kernel's covariance on the transformed scale: the bandwidth matrix, as in ks.

        Where parts are smoothed separately it is a typical one. A discrete variable has zeros.
        """
        return read_only(self._fit.plan.bandwidth)

    @property
    def bw(self) -> Floats:
        """The kernel's standard deviation along each transformed variable. `H` adds its tilt."""
        return read_only(np.sqrt(self.H.diagonal()))

    @property
    def transform(self) -> JointMaps:
        """Each variable's map, or None for one that was smoothed as it is."""
        return JointMaps._of(self._fit.plan)

    @property
    def atoms(self) -> dict[str, dict[float, float]]:
        """For each variable, the probability of each of its point masses, by value."""
        return dict(zip(self._fit.data.names, map(dict, self._fit.strata.atoms), strict=True))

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

    @np.errstate(all="ignore")
    def grid(self, points: Any = None) -> "pd.Series":
        """`pdf` on a grid, as a Series with a level of its index for each variable.

        Parameters
        ----------
        points : int, array_like or dict, optional
            A count or the values themselves: for all variables, or in a dict by column.
            A count is spread evenly over the central 99.8% of the variable's continuous part, and
            its atoms are added. The default is 101, or fewer beyond two variables.

        Examples
        --------
        >>> from pyl1kde import L1KDE
        >>> res = L1KDE([[0, 0], [2, 0], [0, 2], [2, 2]]).fit(bw=1.0)
        >>> res.grid({"y1": [0, 1, 2], "y2": 50}).unstack().shape
        (3, 50)
        """
        import pandas as pd

        fit = self._fit
        lines = read_lines(points, fit.data.names, fit.even_values)
        heights = fit.at(fit.distribution.pdf, np.stack(np.meshgrid(*lines, indexing="ij"), -1))
        index = pd.MultiIndex.from_product(lines, names=fit.data.names)
        return pd.Series(np.ravel(heights), index, name="density")

    @overload
    def rvs(
        self, size: Size = None, rng: Seed = None, *, as_frame: Literal[False] = False
    ) -> Floats: ...
    @overload
    def rvs(
        self, size: int | None = None, rng: Seed = None, *, as_frame: Literal[True]
    ) -> "pd.DataFrame": ...
    def rvs(
        self, size: Size = None, rng: Seed = None, *, as_frame: bool = False
    ) -> "Floats | pd.DataFrame":
        """Random draws, with the variables along the last axis: one point if `size` is None.

        With `as_frame` they are the rows of a DataFrame that has the variables' names.
        """
        if as_frame and np.size(cast(Any, size)) > 1:
            raise ValueError(f"size must be one count with as_frame=True; got {size!r}")
        draws = self._fit.draws(size, read_rng(rng))
        return frame(np.atleast_2d(draws), self._fit.data.names) if as_frame else draws

    def conditional(self, given: Mapping[Any, float]) -> "L1KDEResults | JointResults":
        """The distribution of the other variables, `given` a value for each of some.

        One variable that is left answers like a fit of one variable, and several like a joint fit.
        The result has no rows of its own, so `llf`, bands and tests raise ValueError. So does a
        condition outside the data.

        Examples
        --------
        >>> from pyl1kde import L1KDE
        >>> x = np.random.default_rng(0).normal(size=(2000, 2)).cumsum(axis=1)
        >>> round(L1KDE(x).fit().conditional({"y1": 1.0}).ppf(0.5))
        1
        """
        fit = self._fit.conditional(given)
        model = self.model._holding(fit.data)
        return JointResults(fit, model) if isinstance(fit, JointFit) else L1KDEResults(fit, model)

    def marginal(self, column: int | str) -> L1KDEResults:
        """The distribution of one variable, given by name or place, under the joint estimate.

        It has every method of a fit of one variable. Fitting the column alone is more accurate,
        since the joint bandwidth is wider than one variable needs.
        """
        fit = self._fit.marginal(position(column, self._fit.data.names, "column"))
        return L1KDEResults(fit, self.model._holding(fit.data))

    def describe(
        self,
        percentiles: ArrayLike = (0.25, 0.5, 0.75),
        alpha: float = 0.05,
        *,
        resamples: int = REPLICATES,
        rng: Seed = 0,
    ) -> "pd.DataFrame":
        """Each marginal's `L1KDEResults.describe`, in one frame with a row for each number."""
        generator = read_rng(rng)
        tables = {
            name: self.marginal(name).describe(
                percentiles, alpha, resamples=resamples, rng=generator
            )
            for name in self._fit.data.names
        }
        return stacked(tables, "variable")

    @np.errstate(all="ignore")
    def hdr_level(self, level: float = 0.95) -> float:
        """The height of `pdf` that bounds the highest-density region of probability `level`.

        It comes from a fixed set of quasi-random draws, and the region's mass is good to 0.005.
        Rows on the atoms of a variable that is not discrete take up no volume, so they are in the
        region first, and the height is infinite if they fill it.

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
        the diagonal and each marginal on it. Rows on an atom of one variable are drawn as a
        violin, and on atoms of both as a disc. `style` goes to Matplotlib's ``contour``.
        """
        from pyl1kde._report.contours import plot_joint

        return plot_joint(self._fit, ax, levels, points, style)

    def cross_validate(self) -> "JointAgreement":
        """Check the density against ks, and score the fit beside its rules. See `pyl1kde.r`."""
        from pyl1kde.r._check.joint import check_joint

        return check_joint(self._fit, read_rng(0))

    def __repr__(self) -> str:
        widths = ", ".join(f"{width:.4g}" for width in self.bw)
        return (
            f"<JointResults of {self.model.endog_names}: nobs={self.nobs:.0f}, "
            f"degree={self.degree}, bw=[{widths}]>"
        )
