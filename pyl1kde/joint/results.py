"""The result of a joint fit: one distribution, with the record of how it was chosen."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from pyl1kde._estimate.joint.mapped import JointEstimate
from pyl1kde._fit.joint import JointPlan
from pyl1kde._select.joint.selection import MatrixSelection
from pyl1kde._typing import Floats, Seed
from pyl1kde.data import Data, read_only, scaled_by_weight
from pyl1kde.frames import is_pandas
from pyl1kde.inputs import as_share
from pyl1kde.joint.data import JointData
from pyl1kde.joint.marginal import marginal
from pyl1kde.options import read_rng
from pyl1kde.queries import draw, labelled
from pyl1kde.results import L1KDEResults
from pyl1kde.savable import Savable
from pyl1kde.transforms import Identity, Transform

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from pyl1kde.tables import TextSummary

_BATCH = 2**17


@dataclass(frozen=True, eq=False, repr=False)
class JointResults(Savable):
    """A fitted joint distribution. It is read-only, and can be pickled.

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

    model: JointData
    plan: JointPlan
    estimate: JointEstimate

    @property
    def H(self) -> Floats:
        """The kernel's covariance on the transformed scale: the bandwidth matrix, as in ks."""
        return read_only(self.plan.matrix)

    @property
    def bw(self) -> Floats:
        """The kernel's standard deviation along each transformed variable. `H` adds its tilt."""
        return read_only(np.sqrt(self.H.diagonal()))

    @property
    def kernel(self) -> str:
        """The kernel's name."""
        return self.plan.kernel.name

    @property
    def transform(self) -> tuple[Transform | None, ...]:
        """Each variable's map, or None for one that was smoothed as it is."""
        return tuple(None if each == Identity() else each for each in self.plan.transforms)

    @property
    def degree(self) -> int:
        """0 for the plain kernel estimate, 2 for the local log-quadratic one."""
        return self.plan.degree

    @property
    def selection(self) -> MatrixSelection:
        """How the bandwidth matrix was chosen, with the candidates and their distances."""
        return self.plan.selection

    @property
    def nobs(self) -> float:
        """The number of complete rows with a positive weight."""
        return float(self.model.nobs)

    @property
    def nobs_effective(self) -> float:
        """Kish's effective sample size, which is `nobs` if the weights are equal."""
        return self.model.cloud.size

    @cached_property
    def llf(self) -> float:
        """The log likelihood of the data, with the weights scaled to a mean of 1."""
        cloud = self.model.cloud
        return self.nobs * float(self.logpdf(cloud.points.T) @ cloud.mass)

    @np.errstate(all="ignore")
    def logpdf(self, x: ArrayLike) -> Any:
        """The logarithm of `pdf`, which stays finite where that underflows."""
        points = self.model.points(x, "x")
        rows = points.reshape(-1, points.shape[-1])
        values = np.empty(len(rows))
        for start in range(0, len(rows), _BATCH):
            batch = slice(start, start + _BATCH)
            values[batch] = self.estimate.logpdf(np.ascontiguousarray(rows[batch].T))
        if points.ndim == 1:
            return values.item()
        table: Any = x
        return labelled(values, table.index) if is_pandas(x) else values.reshape(points.shape[:-1])

    def pdf(self, x: ArrayLike) -> Any:
        """The density at `x`."""
        values = np.exp(self.logpdf(x))
        return values if values.ndim else float(values)

    evaluate = pdf

    def predict(self, exog: Any = None) -> Any:
        """The density at the data, or at new points. A frame gives them by name or formula."""
        if exog is not None:
            return self.pdf(exog)
        values, labels = self.pdf(self.model.endog), self.model.row_labels
        return values if labels is None else labelled(values, labels)

    def loglikeobs(self, exog: Any = None) -> Any:
        """The log density at new points or, times the weights, at the data: the terms of `llf`."""
        if exog is not None:
            return self.logpdf(exog)
        values = scaled_by_weight(self.logpdf(self.model.endog), self.model.weights)
        return values if self.model.row_labels is None else labelled(values, self.model.row_labels)

    @np.errstate(all="ignore")
    def rvs(self, size: int | tuple[int, ...] | None = None, rng: Seed = None) -> Floats:
        """Random draws, with the variables along the last axis: one point if `size` is None."""
        generator = read_rng(rng)
        levels = np.array([draw(size, generator) for _ in range(self.estimate.uniforms)])
        points = self.estimate.draw(levels.reshape(len(levels), -1))
        return points.T.reshape(*levels.shape[1:], len(points))

    def marginal(self, column: int | str) -> L1KDEResults:
        """The distribution of one variable, given by name or place, under the joint estimate.

        It has every method of a fit of one variable. Fitting the column alone is more accurate,
        since the joint bandwidth is wider than one variable needs.
        """
        model, axis = self.model, self.model.position(column)
        low, high = model.bounds[axis]
        data = Data(model.endog[:, axis], weights=model.weights, bounds=(low, high))
        data.endog_names, data.row_labels = model.endog_names[axis], model.row_labels
        data.n_dropped = model.n_dropped
        data.terms = model.terms and model.terms.only(data.endog_names)
        return L1KDEResults(data, *marginal(model, self.plan, self.estimate, axis))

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
        return self.estimate.hdr_level(as_share(level, "level"))

    def summary(self, yname: list[str] | None = None, *, title: str | None = None) -> "TextSummary":
        """A statsmodels ``Summary`` of the sample, the choices that were made, and any doubts."""
        from pyl1kde.joint.summary import summarise

        return summarise(self, yname, title)

    def plot(
        self,
        ax: "Axes | None" = None,
        *,
        levels: ArrayLike = (0.25, 0.5, 0.75, 0.95),
        points: bool = True,
        **style: Any,
    ) -> Any:
        """Draw the contours that enclose the probabilities `levels`, over the data's `points`.

        Two variables give one Axes. More give an array of Axes, with each pair's contours below
        the diagonal and each marginal on it. `style` goes to Matplotlib's ``contour``.
        """
        from pyl1kde.joint.plots import plot_joint

        return plot_joint(self, ax, levels, points, style)

    def cross_validate(self) -> Any:
        """Check the density against ks, and put its bandwidths beside ours. See `pyl1kde.r`."""
        from pyl1kde.r import cross_validate

        return cross_validate(self)

    def __str__(self) -> str:
        return self.summary().as_text() if self.model.has_rows else repr(self)

    def __repr__(self) -> str:
        widths = ", ".join(f"{width:.4g}" for width in self.bw)
        return (
            f"<JointResults of {self.model.endog_names}: nobs={self.nobs:.0f}, "
            f"degree={self.degree}, bw=[{widths}]>"
        )
