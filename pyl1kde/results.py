"""The result of a fit: one distribution, with the record of how it was chosen."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pyl1kde._estimate.distribution import Distribution
from pyl1kde._fit.plan import Plan
from pyl1kde._infer import moments, shape
from pyl1kde._infer.bands import Bands
from pyl1kde._infer.distance import l1_distance
from pyl1kde._infer.fitted_q import q_before_and_after
from pyl1kde._infer.permutation import permutation_test
from pyl1kde._select.bandwidth.selection import Selection
from pyl1kde._typing import Floats, Seed
from pyl1kde.data import UNNAMED, Data, read_only, row_labels, scaled_by_weight
from pyl1kde.inputs import as_column, as_count, as_share
from pyl1kde.options import read_rng
from pyl1kde.prediction import Prediction
from pyl1kde.queries import at_points, at_probabilities, draw, frame, labelled
from pyl1kde.savable import Savable
from pyl1kde.transforms import Identity, Transform

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from pyl1kde.r import Agreement
    from pyl1kde.tables import TextSummary

MAX_RESAMPLES = 100_000
MAX_PERMUTATIONS = 1_000_000


class FitWarning(UserWarning):
    """A fit disagrees with its own data, and redoing it did not help."""


class Comparison(NamedTuple):
    """How far apart two fits are, and how often chance alone parts two samples as far."""

    distance: float
    total_variation: float
    pvalue: float


@dataclass(frozen=True, eq=False, repr=False)
class L1KDEResults(Savable):
    """A fitted distribution. It is read-only, and can be pickled.

    Methods that take points return a float for a number, a Series for pandas input, and otherwise
    an array of the same shape. Missing points give NaN.

    Attributes
    ----------
    model : L1KDE
        The data.

    Examples
    --------
    >>> from pyl1kde import L1KDE
    >>> res = L1KDE([0.0, 2.0]).fit(bw=1.0)
    >>> round(res.pdf(1.0), 3), round(res.cdf(1.0), 3), round(res.ppf(0.5), 3)
    (0.242, 0.5, 1.0)
    """

    model: Data
    plan: Plan
    distribution: Distribution

    @property
    def bw(self) -> float:
        """The kernel's standard deviation, on the transformed scale. It is 0 for discrete data."""
        return self.plan.bandwidth

    @property
    def kernel(self) -> str:
        """The kernel's name."""
        return self.plan.kernel.name

    @property
    def transform(self) -> Transform | None:
        """The map, with any edges, or None if the data were smoothed as they are."""
        return None if self.plan.transform == Identity() else self.plan.transform

    @property
    def degree(self) -> int:
        """0 for the plain kernel estimate, 2 for the local log-quadratic one."""
        return self.plan.degree

    @property
    def selection(self) -> Selection:
        """How the bandwidth was chosen, with the candidates and their distances."""
        return self.plan.selection

    @property
    def atoms(self) -> dict[float, float]:
        """The probability of each point mass, by value. `pdf` describes the rest."""
        return dict(self.distribution.atoms)

    @property
    def nobs(self) -> float:
        """The number of complete rows with a positive weight."""
        return float(self.model.nobs)

    @property
    def nobs_effective(self) -> float:
        """Kish's effective sample size, which is `nobs` if the weights are equal."""
        return self.model.sample.size

    @property
    def params(self) -> Any:
        """The bandwidth, then the map's parameters: a Series if the data had a name or labels."""
        named = {"bw": self.bw} | self.plan.transform.parameters
        values = np.array(list(named.values()))
        is_bare = self.model.row_labels is None and self.model.endog_names == UNNAMED
        return values if is_bare else labelled(values, list(named))

    @cached_property
    def llf(self) -> float:
        """The log likelihood of the data, with the weights scaled to a mean of 1."""
        sample = self.model.sample
        return self.nobs * float(
            at_points(self.distribution.log_likelihoods, sample.values) @ sample.mass
        )

    @cached_property
    def support(self) -> Floats:
        """An ascending grid that follows the mass. Its steps are not equal."""
        estimate = self.distribution.continuous
        return read_only(self.distribution.places.copy() if estimate is None else estimate.grid)

    @cached_property
    def density(self) -> Floats:
        """`pdf` at `support`."""
        return read_only(self.pdf(self.support))

    @cached_property
    def q(self) -> tuple[float, float]:
        """The estimated difficulty Q(f) before and after the map, as far as the data show it."""
        return q_before_and_after(self.model.sample, self.plan)

    @cached_property
    def _moments(self) -> tuple[float, float]:
        return moments.mean_and_variance(self.distribution)

    @property
    def mean(self) -> float:
        """The mean of the fitted distribution."""
        return self._moments[0]

    @property
    def var(self) -> float:
        """The variance of the fitted distribution, which includes the smoothing."""
        return self._moments[1]

    @property
    def entropy(self) -> float:
        """The entropy in nats: differential for the density, plus Shannon's for any atoms."""
        return moments.entropy(self.distribution)

    def pdf(self, x: ArrayLike) -> Any:
        """The density at `x`. Its integral is 1 less the atoms' mass."""
        return at_points(self.distribution.pdf, x)

    evaluate = pdf

    def logpdf(self, x: ArrayLike) -> Any:
        """The logarithm of `pdf`, finite where that underflows. To score rows, see `loglikeobs`."""
        return at_points(self.distribution.logpdf, x)

    def pmf(self, x: ArrayLike) -> Any:
        """The probability of exactly `x`: an atom's mass, and 0 elsewhere."""
        return at_points(self.distribution.pmf, x)

    def loglikeobs(self, exog: Any = None) -> Any:
        """Each row's log likelihood: the log mass at an atom, and the log density elsewhere.

        Rows are given as for `predict`. With none, the result is the terms of `llf`, so it sums to
        that, and each is multiplied by its row's weight if there are weights.

        Examples
        --------
        >>> from pyl1kde import L1KDE
        >>> np.exp(L1KDE([0, 0, 0, 1]).fit(atoms="all").loglikeobs([0, 1, 2]))
        array([0.75, 0.25, 0.  ])
        """
        terms = at_points(self.distribution.log_likelihoods, self.model.points(exog), "exog")
        return scaled_by_weight(terms, self.model.weights if exog is None else None)

    def cdf(self, x: ArrayLike) -> Any:
        """The probability of a value of at most `x`."""
        return at_points(self.distribution.cdf, x)

    def sf(self, x: ArrayLike) -> Any:
        """The probability of a value above `x`, accurate also where it is small."""
        return at_points(self.distribution.sf, x)

    def ppf(self, p: ArrayLike) -> Any:
        """The least value at which `cdf` reaches `p`."""
        return at_probabilities(self.distribution.ppf, p)

    def rvs(self, size: int | tuple[int, ...] | None = None, rng: Seed = None) -> Any:
        """Random draws: one float if `size` is None."""
        return self.ppf(draw(size, read_rng(rng)))

    def predict(self, exog: Any = None) -> Any:
        """The density at the data, or at new points. A frame gives them by name or formula."""
        return self.pdf(self.model.points(exog))

    def get_prediction(
        self, exog: Any = None, *, resamples: int = 200, rng: Seed = 0
    ) -> Prediction:
        """`predict`, with bootstrap bands in the result's ``summary_frame()``.

        The bands hold the map and bandwidth fixed, and so leave out smoothing bias. There may be
        20 to 100,000 `resamples`.
        """
        if self.distribution.continuous is None:
            raise ValueError("the data are discrete, so there is no density to put bands on")
        points = self.model.points(exog)
        x = as_column(points if np.ndim(points) else [points], "exog").copy()
        count = as_count(resamples, "resamples", 20, MAX_RESAMPLES)
        bands = Bands.resample(self.model.sample, self.plan, count, read_rng(rng))
        return Prediction(x, self.pdf(x), row_labels(points), bands)

    def modes(self, *, least_excess: float = 0.005) -> Any:
        """A frame of the density's modes, each with its mass and the valleys that bound it.

        A bump counts if it rises above the higher of its valleys by `least_excess` of the
        continuous mass, beyond what a lone observation would raise.
        """
        least = as_share(least_excess, "least_excess")
        rows = shape.modes(self.distribution, least, self.plan.effective_size)
        return frame(rows, ["location", "density", "mass", "lower", "upper"])

    def hdr(self, level: float = 0.95) -> Any:
        """The highest-density region of probability `level`, as a frame of intervals."""
        rows = shape.highest_density_region(self.distribution, as_share(level, "level"))
        return frame(rows, ["lower", "upper", "mass"])

    def distance(self, other: "L1KDEResults") -> float:
        """The L1 distance to another fit, from 0 to 2. Half of it is the total variation.

        A value that is an atom in one fit, and was smoothed as a rounded value in the other, is
        taken as an atom in both.
        """
        _check_other(other)
        return l1_distance(self._with_atoms_of(other), other._with_atoms_of(self))

    def _with_atoms_of(self, other: "L1KDEResults") -> Distribution:
        smoothed = other.distribution.places[self.pmf(other.distribution.places) == 0]
        if not (len(smoothed) and self.bw and self.plan.habits and self.model.has_rows):
            return self.distribution
        return self.plan.apply(self.plan.read(self.model.sample, smoothed.tolist()))

    def compare(
        self, other: "L1KDEResults", *, permutations: int = 999, rng: Seed = 0
    ) -> Comparison:
        """A permutation test that the two samples share a source, with the distance that it tests.

        That is the L1 distance between the samples' estimates under choices that are made on the
        pooled data, so it can differ a little from `distance`. The test is exact for independent
        rows of equal weight. Weighted or repeated rows are first thinned to their effective number.
        """
        _check_other(other)
        samples = self.model.sample, other.model.sample
        count = as_count(permutations, "permutations", 1, MAX_PERMUTATIONS)
        distance, pvalue = permutation_test(samples, count, read_rng(rng))
        return Comparison(distance, distance / 2, pvalue)

    def summary(self, yname: str | None = None, *, title: str | None = None) -> "TextSummary":
        """A statsmodels ``Summary`` of the sample, the choices that were made, and any doubts.

        Examples
        --------
        >>> from pyl1kde import L1KDE
        >>> text = L1KDE([0.0, 2.0]).fit(bw=1.0).summary("height").as_text()
        >>> text.splitlines()[2].split()
        ['Variable:', 'height']
        """
        from pyl1kde.presentation.summary import summarise

        return summarise(self, yname, title)

    def plot(
        self, ax: "Axes | None" = None, *, band: str | None = None, rug: bool = True, **style: Any
    ) -> "Axes":
        """Draw the density and any atoms, with a 95% "pointwise" or "simultaneous" `band`.

        `style` goes to Matplotlib's ``plot``.
        """
        from pyl1kde.presentation.plots import plot_density

        return plot_density(self, ax, band, rug, style)

    def plot_diagnostics(self) -> "Figure":
        """Draw the fit over the data on both scales, and the Yatracos criterion."""
        from pyl1kde.presentation.diagnostics import plot_diagnostics

        return plot_diagnostics(self)

    def cross_validate(self) -> "Agreement":
        """Check the selectors and kernels against R, on these data. See `pyl1kde.r`."""
        from pyl1kde.r import cross_validate

        agreement: Agreement = cross_validate(self)
        return agreement

    def __str__(self) -> str:
        return self.summary().as_text() if self.model.has_rows else repr(self)

    def __repr__(self) -> str:
        return (
            f"<L1KDEResults of {self.model.endog_names!r}: nobs={self.nobs:.0f}, "
            f"transform={self.plan.transform.formula()!r}, degree={self.degree}, bw={self.bw:.4g}"
            f"{''.join(f'. {doubt}' for doubt in self.plan.doubts)}>"
        )


def _check_other(other: object) -> None:
    if not isinstance(other, L1KDEResults):
        raise TypeError(f"other must be a fit of one variable; got {type(other).__name__}")
