"""Bands for the true density, from a fit and from resamples of a more flexible estimate."""

from dataclasses import dataclass
from functools import cached_property
from math import log, sqrt
from statistics import NormalDist

import numpy as np

from pyl1kde._estimate.lattice import interpolate
from pyl1kde._infer.fit import Fit
from pyl1kde._infer.flexible import Curves, possible, reference
from pyl1kde._typing import Floats

# The pointwise band is centred this far from the fit towards the flexible estimate.
_CORRECTED = 0.4
# Its variance is this share of their squared difference, for the bias that remains, and
# (a + b / √n) times the flexible estimate's variance: a small sample hides more of the shape.
_OF_THE_BIAS, _OF_THE_NOISE, _IF_SMALL = 0.35, 0.29, 7.6
# The simultaneous band spans the places where the density's relative standard error is under
# this. Elsewhere a handful of points decide, and the bootstrap cannot be trusted.
_LARGEST_RELATIVE_ERROR = 0.3


@dataclass(frozen=True, eq=False)
class Bands:
    """The bands of `fit`. All the sums are on the square root of the density."""

    fit: Fit
    default: Fit
    curves: Curves

    @classmethod
    def resample(cls, fit: Fit, resamples: int, rng: np.random.Generator) -> "Bands":
        if fit.distribution.continuous is None:
            raise ValueError("the data are discrete, so there is no density to put bands on")
        default = reference(fit)
        return cls(fit, default, Curves.of(default, resamples, rng))

    @cached_property
    def _at_nodes(self) -> tuple[Floats, Floats]:
        """Rows of the flexible estimate, its error and where it is dense; and each resample's
        largest standardised deviation there."""
        own, others = self.curves.roots[0], self.curves.roots[1:]
        error = others.std(axis=0, ddof=1)
        dense = (error > 0) & (2 * error < _LARGEST_RELATIVE_ERROR * own)
        deviations = np.abs(others[:, dense] - others[:, dense].mean(axis=0)) / error[dense]
        error *= self.curves.squeezes
        dense &= 2 * error < _LARGEST_RELATIVE_ERROR * own
        return np.array([own, error, dense], float), deviations.max(axis=1, initial=0)

    @np.errstate(all="ignore")
    def at(self, x: Floats, alpha: float) -> dict[str, Floats]:
        """The columns of the summary frame."""
        density, columns = self.fit.pdf(x), self._limits(x, alpha)
        # Where no row lies within a distance d, the density can still be about 3 / (n d).
        # A harmonic sum joins that smoothly to the band at the rows on each side.
        rows = self.curves.data.spread.values
        if circle := self.fit.data.circle:
            rows = np.concatenate([rows[-1:] - circle.period, rows, rows[:1] + circle.period])
        after = rows.searchsorted(x)
        around = rows.take([after - 1, after], mode="clip")
        beside = np.array([self._limits(side, alpha)["mean_ci_upper"] for side in around])
        unseen = (1 / (1 / beside - self._size * np.abs(x - around) / log(alpha))).max(axis=0)
        low, high = possible(self.default)
        is_possible = ~((x < low) | (x > high))
        for name in ("mean_ci_upper", "simultaneous_ci_upper"):
            columns[name] = np.maximum(columns[name], unseen)
        for name, values in columns.items():
            values = np.where(is_possible, values, 0 * values)
            reaching = {"lower": np.minimum, "upper": np.maximum}.get(name.rpartition("_")[2])
            columns[name] = reaching(values, density) if reaching else values + 0 * density
        return {"mean": density} | columns

    @property
    def _size(self) -> float:
        return self.fit.data.size / self.curves.data.copies

    def _limits(self, x: Floats, alpha: float) -> dict[str, Floats]:
        (table, largest), transform = self._at_nodes, self.curves.plan.transform
        circle, nodes = self.fit.data.circle, self.curves.nodes
        x = circle.wrap(x) if circle else x
        inside = np.clip(x, *transform.domain)
        y = transform.forward(inside).clip(*nodes[[0, -1]] if circle else (-np.inf, np.inf))
        places = np.interp(np.nan_to_num(y), nodes, np.arange(len(nodes)))
        flexible, error, dense = interpolate(table, places)
        # The nodes stop at an edge or where the kernels do.
        scale = np.exp(transform.log_slope(inside) / 2) * (np.abs(y - y.clip(*nodes[[0, -1]])) == 0)
        root, flexible, error = np.sqrt(self.default.pdf(x)), flexible * scale, error * scale

        bias, noise = root - flexible, _OF_THE_NOISE + _IF_SMALL / sqrt(self._size)
        centre = root - _CORRECTED * bias
        spread = np.sqrt(noise * error**2 + _OF_THE_BIAS * bias**2)
        reach = NormalDist().inv_cdf(1 - alpha / 2) * spread
        lower, upper = np.maximum(centre - reach, 0), centre + reach
        reach = np.where(dense > 1 - 1e-9, np.quantile(largest, 1 - alpha) * error, np.nan)
        return {
            "mean_se": 2 * centre * spread,
            "mean_ci_lower": lower**2,
            "mean_ci_upper": upper**2,
            "simultaneous_ci_lower": (flexible - reach).clip(0, lower) ** 2,
            "simultaneous_ci_upper": np.maximum(flexible + reach, upper) ** 2,
        }
