"""The established bandwidth rules, with the constants of R and its package ks.

Each is solved to convergence from `PairSums`. Within a rule, lengths are in units of a scale of
the data, and n is the effective number of observations.
"""

from collections.abc import Callable
from dataclasses import replace
from math import pi, sqrt

import numpy as np

from pyl1kde._estimate.kernels import GAUSSIAN, Kernel
from pyl1kde._sample.sample import Sample
from pyl1kde._select.bandwidth.pairs import PairSums, SplineLattice
from pyl1kde._select.bandwidth.scale import (
    gap_between_ties,
    inflation,
    iqr,
    robust_scale,
    standard_deviation,
)
from pyl1kde._select.bandwidth.selection import Selection
from pyl1kde.theory.functional import minimise_q, optimal_bandwidth

# Beyond this ratio to the robust scale, the standard deviation describes a few far points.
INFLATED = 3

_PEAK = 1 / sqrt(2 * pi)
_ROUGHNESS = GAUSSIAN.roughness


def nrd0(sample: Sample) -> Selection:
    """Silverman's rule of thumb. As in R, it passes over an interquartile range of zero."""
    sd = standard_deviation(sample)
    scale = min(sd, iqr(sample) / 1.34) or sd
    return Selection(0.9 * scale * sample.size**-0.2, "Silverman's rule of thumb (nrd0)")


def nrd(sample: Sample) -> Selection:
    """Scott's rule of thumb."""
    h = 1.06 * robust_scale(sample, normal_iqr=1.34) * sample.size**-0.2
    return Selection(h, "Scott's rule of thumb (nrd)")


def hns(sample: Sample) -> Selection:
    """The best bandwidth in L2 for a normal density of the same variance."""
    h = standard_deviation(sample) * (4 / (3 * sample.size)) ** 0.2
    return Selection(h, "normal scale (hns)", notes=_outlier_notes(sample))


def ucv(sample: Sample) -> Selection:
    """Unbiased cross-validation, dividing by n**2 throughout as R does."""

    def risk(h: float, sums: PairSums) -> float:
        return sums(sqrt(2) * h) - 2 * (sums(h) - _PEAK / (sample.size * h))

    return _cross_validate(sample, risk, "unbiased cross-validation (ucv)")


def bcv(sample: Sample) -> Selection:
    """Biased cross-validation."""

    def risk(h: float, sums: PairSums) -> float:
        g = sqrt(2) * h
        curvature = sums(g, 4) - 3 * _PEAK / (sample.size * g**5)
        return _ROUGHNESS / (sample.size * h) + h**4 / 4 * curvature

    return _cross_validate(sample, risk, "biased cross-validation (bcv)")


def hscv(sample: Sample) -> Selection:
    """Smoothed cross-validation, with the pilot of Jones, Marron and Park."""
    n, sd = sample.size, standard_deviation(sample)
    sums = PairSums(sample, sd, widest=3.0)
    fourth, eighth = _two_stage(sums, 4, n), _two_stage(sums, 8, n)
    pilot = (441 / (64 * pi)) ** (1 / 18) * (4 * pi) ** -0.2 * fourth**-0.4 * eighth ** (-1 / 9)

    def risk(h: float) -> float:
        g = pilot * n ** (-23 / 45) / h**2
        none, once, twice = (sums(sqrt(k * h * h + 2 * g * g)) for k in range(3))
        return _ROUGHNESS / (n * h) + max(0, twice - 2 * once + none)

    normal = (4 / (3 * n)) ** 0.2
    h, notes = _minimise(risk, 0.1 * normal, 2 * normal)
    notes += _outlier_notes(sample)
    return Selection(h * sd, "smoothed cross-validation (hscv)", notes=notes)


def hpi(sample: Sample) -> Selection:
    """Wand and Jones's two-stage plug-in."""
    n, scale = sample.size, robust_scale(sample)
    curvature = _two_stage(PairSums(sample, scale, widest=1.2), 4, n)
    return Selection(scale * (_ROUGHNESS / (n * curvature)) ** 0.2, "two-stage plug-in (hpi)")


def sj_dpi(sample: Sample) -> Selection:
    """Sheather and Jones's direct plug-in."""
    rule = _SheatherJones(sample)
    h = rule.plug_in((2.394 / (sample.size * rule.sixth)) ** (1 / 7))
    return Selection(h * rule.scale, "Sheather-Jones, direct plug-in (SJ-dpi)")


def sj_ste(sample: Sample) -> Selection:
    """Sheather and Jones's solve-the-equation rule."""
    rule = _SheatherJones(sample)
    h, _ = rule.solve()
    return Selection(h * rule.scale, "Sheather-Jones, solve-the-equation (SJ)")


def l1(sample: Sample, kernel: Kernel = GAUSSIAN) -> Selection:
    """Hall and Wand's plug-in: the best bandwidth in L1 for a pilot estimate of f and f''."""
    rule = _SheatherJones(sample)
    # At this width, the integral of the pilot's squared f'' is Sheather and Jones's estimate.
    pilot = rule.solve()[1] * rule.scale / sqrt(2)
    cells, reach = 4, 24
    lattice = SplineLattice.spread(sample, pilot / cells, 2 * reach)
    mass = lattice.window(0, len(lattice))
    sd = sqrt(cells**2 - SplineLattice.BLUR)
    z = np.arange(-reach, reach + 1) / sd
    bump = GAUSSIAN.pdf(z) / sd
    # Round-off in the spline can leave a mass just below zero.
    root = np.sqrt(np.abs(np.convolve(mass, bump)))
    _, u = minimise_q(root, np.convolve(mass, bump * (z * z - 1) / sd**2))
    h = optimal_bandwidth(u, kernel, sample.size) * pilot / cells
    return Selection(h, "Hall-Wand L1 plug-in (l1)")


RULES: dict[str, Callable[[Sample], Selection]] = {
    "nrd0": nrd0,
    "nrd": nrd,
    "ucv": ucv,
    "bcv": bcv,
    "SJ": sj_ste,
    "SJ-ste": sj_ste,
    "SJ-dpi": sj_dpi,
    "hns": hns,
    "hpi": hpi,
    "hscv": hscv,
    "l1": l1,
}


def select(name: str, sample: Sample, kernel: Kernel) -> Selection:
    """Apply the rule that `RULES` lists as `name`.

    Only "l1" depends on the kernel. As in R's ``density``, the others give every kernel the
    standard deviation that they give the Gaussian.

    Examples
    --------
    >>> round(select("SJ", Sample(np.array([1.0, 2, 4, 8, 16])), GAUSSIAN).bandwidth, 4)
    2.36
    """
    selection = l1(sample, kernel) if name == "l1" else RULES[name](sample)
    if (gap := gap_between_ties(sample)) > 3 * selection.bandwidth:
        note = f"The data are tied at values about {gap:.3g} apart, so this draws a comb."
        return replace(selection, notes=(*selection.notes, note))
    return selection


class _SheatherJones:
    """The estimates of f's derivatives that Sheather and Jones's rules share."""

    def __init__(self, sample: Sample) -> None:
        self.n, self.scale = sample.size, robust_scale(sample)
        g = 1.23 * self.n ** (-1 / 9)
        self._sums = PairSums(sample, self.scale, widest=1.5 * g)
        self.sixth = -self._functional(g, 6)

    def _functional(self, g: float, r: int) -> float:
        return self._sums(g, r) * self.n / (self.n - 1)

    def plug_in(self, g: float) -> float:
        """The best bandwidth in L2, with the curvature estimated at pilot bandwidth `g`."""
        return float((_ROUGHNESS / (self.n * self._functional(g, 4))) ** 0.2)

    def solve(self) -> tuple[float, float]:
        """The bandwidth that its own pilot gives back, and that pilot."""
        from scipy.optimize import brentq

        factor = 1.357 * (self._functional(1.24 * self.n ** (-1 / 7), 4) / self.sixth) ** (1 / 7)

        def excess(h: float) -> float:
            return self.plug_in(factor * h ** (5 / 7)) - h

        # Both loops end, because the plug-in goes as h**(5/7) towards zero and infinity.
        high = _oversmoothed(self.n)
        low = 0.1 * high
        while excess(high) > 0:
            low, high = high, high * 1.2
        while excess(low) < 0:
            low, high = low / 1.2, low
        h = float(brentq(excess, low, high, xtol=1e-12 * low))
        return h, factor * h ** (5 / 7)


def _two_stage(sums: PairSums, r: int, n: float) -> float:
    """The integral of f's squared (r/2)-th derivative, from a pilot whose own pilot is normal."""
    first = sqrt(2) * (2 / ((r + 3) * n)) ** (1 / (r + 5))
    at_zero = _PEAK * np.prod(np.arange(1, r, 2))
    second = (2 * at_zero / (n * abs(sums(first, r + 2)))) ** (1 / (r + 3))
    return sums(second, r)


def _oversmoothed(n: float) -> float:
    """The largest bandwidth that is best in L2 for any density of unit variance."""
    return float(1.144 * n**-0.2)


def _cross_validate(
    sample: Sample, risk: Callable[[float, PairSums], float], method: str
) -> Selection:
    """Search R's range, and a lower one if outliers have pushed that past the minimum."""
    high = _oversmoothed(sample.size)

    def search(scale: float) -> tuple[float, tuple[str, ...]]:
        sums = PairSums(sample, scale, widest=sqrt(2) * high)
        h, notes = _minimise(lambda h: risk(h, sums), 0.1 * high, high)
        return h * scale, notes

    h, at_end = search(standard_deviation(sample))
    if at_end and inflation(sample) > INFLATED:
        h, at_end = search(robust_scale(sample))
    return Selection(h, method, notes=at_end)


def _minimise(
    risk: Callable[[float], float], low: float, high: float
) -> tuple[float, tuple[str, ...]]:
    """Find a local minimum by Brent's method, as R does, with a note if it is at an end."""
    from scipy.optimize import minimize_scalar

    h = float(minimize_scalar(risk, bounds=(low, high), options={"xatol": 1e-7 * low}).x)
    if h < 1.001 * low:
        return h, ("The criterion is least at the lower end of its range; look for ties.",)
    if h > 0.999 * high:
        return h, ("The criterion is least at the upper end of its range; it may oversmooth.",)
    return h, ()


def _outlier_notes(sample: Sample) -> tuple[str, ...]:
    if (ratio := inflation(sample)) <= INFLATED:
        return ()
    return (
        f"The rule rests on the standard deviation, which is {ratio:.3g} times what the "
        "quartiles suggest, so it probably oversmooths.",
    )
