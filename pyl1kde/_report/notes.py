"""The notes under a summary: any reason for doubt, then what else the reader should know."""

from collections.abc import Iterator
from math import isfinite

import numpy as np

from pyl1kde._infer.fit import Fit
from pyl1kde._infer.records import GroupedFit
from pyl1kde._input.units import Clock
from pyl1kde._report import intervals
from pyl1kde._report.scales import moment
from pyl1kde._report.wording import group_name
from pyl1kde._select.bandwidth.averaged import FEWEST_TO_SPLIT
from pyl1kde._select.bandwidth.selection import MatrixSelection, Selection
from pyl1kde.transforms import Identity

MOST_LISTED = 8


def on_one(fit: Fit, listed_modes: int) -> Iterator[str]:
    plan = fit.plan
    yield from _doubts(fit)
    if fit.data.has_intervals:
        yield from intervals.notes(fit)
    if fit.data.circle:
        length = np.exp(-(fit.data.circle.radians(np.sqrt(fit.moments[1])) ** 2) / 2)
        yield (
            f"The mean and sd are circular ones, from a mean resultant length of {length:.3g}. "
            "Quantiles are counted from opposite the mean."
        )
        # Rayleigh's test, at 5%.
        if fit.data.size * length**2 < 3:
            yield "Chance explains a resultant that short, so the mean direction says little."
    if len(fit.distribution.atoms) > MOST_LISTED:
        yield f"The table shows the {MOST_LISTED} largest atoms."
    if weak := len(fit.modes()) - listed_modes:
        yield f"The curve has {weak} more bump(s), which chance explains at the 5% level."
    if plan.habits and plan.habits.repeated:
        yield (
            "Values repeat more than rounding explains, as in a panel or a resample. The choices "
            f"count the rows as about {float(f'{plan.effective_size:.2g}'):,.0f} independent ones."
        )
    if plan.habits and plan.habits.heaps:
        yield "Some values draw more than their share of the rows. These heaps are smoothed."
    if plan.habits and plan.habits.step:
        yield "The values are rounded, and detail finer than the step cannot be seen."
    if plan.family == "auto" and stops_at_zero(fit):
        yield "No value crosses zero, so the fit does not."
    if plan.has_soft_edge:
        yield "A soft edge is a guess: beyond it the density falls fast, but not to zero."
    if isinstance(clock := fit.data.units, Clock) and fit.distribution.continuous is not None:
        origin = f" after {moment(clock, 0)}" if clock.has_origin else ""
        yield f"In maps, bandwidths and the log-likelihood, x counts {clock.unit}s{origin}."
    if plan.transform != Identity() and can_show_q(fit):
        yield from _worth(*fit.q)


def can_show_q(fit: Fit) -> bool:
    """Q measures curvature, which neither a few rows nor intervals can show, on a line."""
    is_enough = fit.plan.effective_size >= FEWEST_TO_SPLIT
    return is_enough and not (fit.data.has_intervals or fit.data.circle)


def stops_at_zero(fit: Fit) -> bool:
    """Whether an edge that was assumed at zero cuts the curve where it can be seen."""
    is_edge = fit.data.has_zero and 0 in fit.plan.transform.edges and 0 not in fit.plan.bounds
    return is_edge and bool(fit.pdf(np.zeros(1)) > 1e-3 * fit.density.max())


def _doubts(fit: Fit) -> Iterator[str]:
    """Reasons to distrust the curve."""
    size, selection = fit.plan.effective_size, fit.plan.selection
    if fit.distribution.continuous is None:
        yield (
            "The data are discrete, so every value is an atom and there is no density. "
            "To smooth them as rounded values, turn atoms off."
        )
    yield from fit.plan.doubts
    yield from selection.notes
    if FEWEST_TO_SPLIT <= size < 30:
        yield f"Only {size:.0f} effective observations shape the curve, so trust no detail."
    if is_well_above_noise(selection):
        yield "The Yatracos distance is well above its noise, so the curve misses some detail."
    is_plain = fit.plan.degree == 0 and not (fit.data.circle and fit.plan.family)
    if is_plain and size and (error := _noise_error(fit)) > max(2 * size**-0.4, 0.05):
        advice = "" if fit.plan.family else " A transformation may help."
        yield (
            f"Sampling noise alone gives an L1 error of about {error:.2f}, because much of the "
            f"data is sparse at this bandwidth.{advice}"
        )
    (negative,) = fit.distribution.cdf(np.array([-1e-300]))
    if fit.data.has_zero and fit.data.sample.values[0] >= 0 and negative > 0.01:
        yield f"No value is negative, but {negative:.1%} of the estimate is. Is 0 a bound?"


def _noise_error(fit: Fit) -> float:
    """The mean absolute deviation of a plain estimate, integrated: its L1 error but for bias."""
    assert fit.distribution.continuous is not None
    x, mass = fit.distribution.continuous.quadrature
    mapped = fit.distribution.continuous.logpdf(x) - fit.plan.transform.log_slope(x)
    variance = fit.plan.kernel.roughness / (fit.plan.effective_size * fit.plan.bandwidth)
    deviations = np.nan_to_num(np.sqrt(2 / np.pi * variance * np.exp(-mapped)), posinf=0)
    return min(float(deviations @ mass), 2.0)


def _worth(before: float, after: float) -> Iterator[str]:
    if isfinite(before) and before > 1.02 * after:
        worth = min(before / after, 100) ** 2.5
        times = f"{worth:.1f}" if worth < 10 else f"{worth:.0f}" if worth < 100 else "over 100"
        yield (
            "Q measures how hard a density is to estimate (1.99 if normal). By the theory of "
            f"plain kernel estimates, the map is worth {times} times the sample size."
        )


def is_well_above_noise(selection: Selection | MatrixSelection) -> bool:
    return selection.distance > max(4 * selection.noise, 0.08)


def on_groups(groups: GroupedFit[Fit]) -> Iterator[str]:
    yield "Each group has its own map and bandwidth, and its own summary says more."
    for group, reason in groups.failures.items():
        yield f"{group_name(group)} was not fitted: {reason}."
    for group, fit in groups.members.items():
        yield from (f"{group_name(group)}: {doubt}" for doubt in _doubts(fit))
