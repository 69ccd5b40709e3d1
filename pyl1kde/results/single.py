"""The result of a fit of one variable."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike

from pyl1kde._estimate.shifted import shifted
from pyl1kde._infer import mode_evidence
from pyl1kde._infer.bands import Bands
from pyl1kde._infer.bootstrap import REPLICATES
from pyl1kde._infer.describe import describe
from pyl1kde._infer.distance import l1_distance
from pyl1kde._infer.fit import LEAST_EXCESS, RESAMPLES
from pyl1kde._infer.permutation import permutation_test
from pyl1kde._input.arrays import as_column, read_only
from pyl1kde._input.endog import default_names
from pyl1kde._input.frames import frame, labelled, row_labels
from pyl1kde._input.scalars import as_count, as_share, read_rng
from pyl1kde._sample.circular import opened_together
from pyl1kde._select.bandwidth.selection import Selection
from pyl1kde._typing import Floats, Seed
from pyl1kde.results.bootstrap import MAX_RESAMPLES
from pyl1kde.results.distribution import OneVariable
from pyl1kde.results.model import Model
from pyl1kde.results.prediction import Prediction
from pyl1kde.transforms import Identity, Transform

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from pyl1kde.r._check.agreement import Agreement

MAX_PERMUTATIONS = 1_000_000


class Comparison(NamedTuple):
    """The distance between two fits, and the p-value of the test that they share a source."""

    distance: float
    total_variation: float
    pvalue: float


@dataclass(frozen=True, eq=False, repr=False)
class L1KDEResults(OneVariable):
    """A fitted distribution. It is read-only, and can be saved or pickled.

    Methods that take points return a float for a number, a Series for pandas input, and otherwise
    an array of the same shape. Missing points give NaN. If the data are dates or durations, so are
    the points, and every answer that is a place or a distance; NaT then stands for infinity too.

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

    model: Model["L1KDEResults"]

    @property
    def bw(self) -> float:
        """The kernel's standard deviation, on the transformed scale. It is 0 for discrete data.

        With no map, that of dates is in days, and that of durations in seconds.
        """
        return self._fit.plan.bandwidth

    @property
    def transform(self) -> Transform | None:
        """The map, with any edges, or None if the data were smoothed as they are."""
        return None if self._fit.plan.transform == Identity() else self._fit.plan.transform

    @property
    def selection(self) -> Selection:
        """How the bandwidth was chosen, with the candidates and their distances."""
        return self._fit.plan.selection

    @property
    def atoms(self) -> dict[float, float]:
        """The probability of each point mass, by value. `pdf` describes the rest."""
        atoms = self._fit.distribution.atoms
        return dict(zip(map(self._units.places, atoms), atoms.values(), strict=True))

    @property
    def params(self) -> "Floats | pd.Series":
        """The bandwidth, then the map's parameters: a Series if the data had a name or labels."""
        data, named = self._fit.data, {"bw": self.bw} | self._fit.plan.transform.parameters
        is_bare = data.labels is None and data.names == default_names(1)
        return labelled(np.array(list(named.values())), None if is_bare else list(named))

    @property
    def support(self) -> Floats:
        """An ascending grid that follows the mass. Its steps are not equal."""
        return cast(Floats, self._units.places(self._units.nearest(self._fit.support)))

    @property
    def density(self) -> Floats:
        """`pdf` at `support`."""
        grid = self._units.nearest(self._fit.support)
        return self._fit.density if grid is self._fit.support else self._fit.pdf(grid)

    @property
    def q(self) -> tuple[float, float]:
        """The estimated difficulty Q(f) before and after the map, as far as the data show it."""
        return self._fit.q

    def get_prediction(
        self, exog: Any = None, *, resamples: int = RESAMPLES, rng: Seed = 0
    ) -> Prediction:
        """`predict`, with bands for the true density in the result's ``summary_frame()``.

        There may be 20 to 100,000 `resamples`.
        """
        points = self._fit.data.points(exog)
        x = as_column(points if np.ndim(points) else [points], "exog").copy()
        count = as_count(resamples, "resamples", 20, MAX_RESAMPLES)
        bands = Bands.resample(self._fit, count, read_rng(rng))
        places, density = self._units.places(read_only(x)), read_only(self._fit.pdf(x))
        return Prediction(places, density, row_labels(points), bands, x)

    def describe(
        self,
        percentiles: ArrayLike = (0.25, 0.5, 0.75),
        alpha: float = 0.05,
        *,
        resamples: int = REPLICATES,
        rng: Seed = 0,
    ) -> "pd.DataFrame":
        """The mean, std and `percentiles`, with `bootstrap` intervals and the sample's own values.

        Examples
        --------
        >>> from pyl1kde import L1KDE
        >>> res = L1KDE(np.random.default_rng(0).normal(size=400)).fit()
        >>> res.describe([0.999]).ci_upper.round(1).tolist()
        [0.1, 1.1, inf]
        """
        count = as_count(resamples, "resamples", 20, MAX_RESAMPLES)
        return describe(self._fit, percentiles, as_share(alpha, "alpha"), count, read_rng(rng))

    def modes(
        self,
        *,
        test: bool = False,
        alpha: float = 0.05,
        least_excess: float = LEAST_EXCESS,
        rng: Seed = 0,
    ) -> "pd.DataFrame":
        """A frame of the density's modes, each with its mass and the valleys that bound it.

        A bump counts if it rises above the higher of its valleys by `least_excess` of the
        continuous mass, beyond what a lone observation would raise.

        `test` adds ``ci_lower`` and ``ci_upper`` for the location, at level 1 - `alpha`, and the
        ``pvalue`` of the hypothesis that no valley parts the mode from a higher one. The p-values
        allow for the search, and need no adjusting. The highest mode's is 0.
        """
        rows = self._fit.modes(as_share(least_excess, "least_excess"))
        columns = ["location", "density", "mass", "lower", "upper"]
        if not test:
            return self._frame(rows, columns)
        limits = mode_evidence.places(self._fit, rows, as_share(alpha, "alpha"), read_rng(rng))
        rows = np.column_stack([rows, limits, mode_evidence.pvalues(self._fit, rows)])
        return self._frame(rows, [*columns, "ci_lower", "ci_upper", "pvalue"])

    def hdr(self, level: float = 0.95) -> "pd.DataFrame":
        """The highest-density region of probability `level`, as a frame of intervals.

        On a circle they are arcs, and one that crosses the end of the turn has `upper` beyond it.
        """
        if (level := as_share(level, "level")) > 1 - self.mass_beyond:
            raise ValueError(
                f"level must be at most {1 - self.mass_beyond:.3g}, since censoring hides where "
                f"the rest of the mass lies; got {level:g}"
            )
        return self._frame(self._fit.region(level), ["lower", "upper", "mass"])

    def _frame(self, rows: Floats, columns: list[str]) -> "pd.DataFrame":
        table, numbers = frame(rows, columns), ("density", "mass", "pvalue")
        places = {key: self._units.places(table[key]) for key in columns if key not in numbers}
        return table.assign(**places)

    def distance(self, other: "L1KDEResults") -> float:
        """The L1 distance to another fit, from 0 to 2. Half of it is the total variation.

        A value that is an atom in one fit, and was smoothed as a rounded value in the other, is
        taken as an atom in both.
        """
        offset, one, two = self._offset_of(other), self._fit, other._fit
        theirs = shifted(two.with_atoms_of(one, -offset), offset, one.distribution)
        return l1_distance(one.with_atoms_of(two, offset), theirs)

    def _offset_of(self, other: object) -> float:
        """What puts another fit's numbers on this one's scale, if they can be compared."""
        if not isinstance(other, L1KDEResults):
            raise TypeError(f"other must be a fit of one variable; got {type(other).__name__}")
        offset = self._units.offset_of(other._units)
        if self._fit.data.circle != other._fit.data.circle:
            raise ValueError(
                f"other must have this fit's period, {self.model.period}; got {other.model.period}"
            )
        return offset

    def compare(
        self, other: "L1KDEResults", *, permutations: int = 999, rng: Seed = 0
    ) -> Comparison:
        """A permutation test that the two samples share a source, with the distance that it tests.

        That is the L1 distance between the samples' estimates under choices that are made on the
        pooled data, so it can differ a little from `distance`. The test is exact for independent
        rows of equal weight. Weighted or repeated rows are first thinned to their effective number.
        """
        offset, samples = self._offset_of(other), [self._fit.data.sample, other._fit.data.sample]
        if offset:
            samples[1] = replace(samples[1], values=samples[1].values + offset)
        if circle := self._fit.data.circle:
            samples = opened_together(samples, circle)
        count = as_count(permutations, "permutations", 1, MAX_PERMUTATIONS)
        distance, pvalue = permutation_test(samples, count, read_rng(rng))
        return Comparison(distance, distance / 2, pvalue)

    def plot(
        self,
        ax: "Axes | None" = None,
        *,
        kind: str = "density",
        log: bool = False,
        hist: bool = False,
        fill: bool = False,
        band: str | None = None,
        rug: bool = True,
        **style: Any,
    ) -> "Axes":
        """Draw the "density" with any atoms, the "cdf" or the "sf".

        A periodic density is drawn on polar axes, unless `ax` is a plain one.

        Parameters
        ----------
        log : bool
            Use a log axis, on which a density is that of log10(x), so that areas stay true.
        hist, fill, rug : bool
            Add the data's histogram (their steps, for a cdf or sf); shade under the curve; mark
            the data along the axis.
        band : {"pointwise", "simultaneous"}, optional
            Shade a 95% band.
        **style
            For Matplotlib's ``plot``.
        """
        from pyl1kde._report.choices import read_choices
        from pyl1kde._report.plots import plot_fit

        choices = read_choices(kind, False, log=log, hist=hist, fill=fill, band=band, rug=rug)
        return plot_fit(self._fit, ax, choices, style)

    def plot_diagnostics(self) -> "Figure":
        """Draw the fit over the data on both scales, and the Yatracos criterion."""
        from pyl1kde._report.diagnostics import plot_diagnostics

        return plot_diagnostics(self._fit)

    def cross_validate(self) -> "Agreement":
        """Check the selectors and kernels against R, and score this fit. See `pyl1kde.r`."""
        from pyl1kde.r._check.line import check_line

        if self._fit.data.circle:
            raise ValueError("cross_validate needs data on a line, as R's functions take them")
        if self._fit.data.has_intervals or self._fit.data.counts is not None:
            raise ValueError("cross_validate needs single exact rows, as R's functions take them")
        return check_line(self._fit, read_rng(0))

    def __repr__(self) -> str:
        plan = self._fit.plan
        return (
            f"<L1KDEResults of {self.model.endog_names!r}: nobs={self.nobs:.0f}, "
            f"transform={plan.transform.formula()!r}, degree={self.degree}, bw={self.bw:.4g}"
            f"{''.join(f'. {doubt}' for doubt in plan.doubts)}>"
        )
