"""The marks that stand for one fit, as plain arrays in the plot's own coordinates."""

from dataclasses import replace
from math import log, sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from pyl1kde._infer.fit import RESAMPLES, Fit
from pyl1kde._input.circle import Circle
from pyl1kde._report import view
from pyl1kde._report.choices import Choices
from pyl1kde._sample.circular import wrapped
from pyl1kde._sample.habits import Habits
from pyl1kde._sample.reading import Recording
from pyl1kde._sample.sample import Sample
from pyl1kde._typing import Floats, Interval

_NONE = np.empty(0)


class Area(NamedTuple):
    """A shaded stretch, broken where a limit is NaN. One that shows the data has an outline."""

    x: Floats
    lower: Floats
    upper: Floats
    opacity: float
    is_data: bool = False


class Layer(NamedTuple):
    """One fit's marks.

    Attributes
    ----------
    x, y : ndarray
        The line, which is empty for the density of discrete data.
    atoms, masses, notes
        The stems' places and tops, and any text beside the first few. They rise from `base`.
    marks, opacity
        The rug.
    quartiles : ndarray
        Empty, or the ends of a bar along `base` with the median between them.
    dash : int
        0 for a solid line, or 1 or 2 where colours alone would not tell the groups apart.
    """

    x: Floats
    y: Floats
    areas: tuple[Area, ...]
    atoms: Floats
    masses: Floats
    marks: Floats = _NONE
    opacity: float = 1.0
    base: float = 0.0
    notes: tuple[str, ...] = ()
    quartiles: Floats = _NONE
    label: str = ""
    dash: int = 0


@np.errstate(all="ignore")
def layer_of(fit: Fit, choices: Choices, limits: Interval, log_x: bool, share: float) -> Layer:
    """The marks that `choices` ask for, with every height multiplied by `share`."""
    if choices.hist and fit.data.is_removed:
        raise ValueError(
            "hist needs the data, which a conditional or a fit saved with remove_data=True lacks; "
            "leave hist out, or use a fit that has its data"
        )
    least, is_density = 0 if log_x else -np.inf, choices.curve == "density"
    if is_density:
        x = view.curve_points(fit, limits, log_x)
        x = x[x > least]
        y, factor = fit.pdf(x), share * view.density_factor(x, choices.log)
    else:
        x = np.union1d(fit.support, view.along(limits, log_x))
        (x, y), factor = _cumulative(fit, x[x > least], choices.curve), np.array(share)

    areas = []
    if choices.hist and not is_density:
        steps, shares = _empirical(fit.data.sample, limits, least, choices.curve)
        beyond = fit.distribution.beyond
        shares = (1 - beyond.mass) * shares + (
            beyond.below if choices.curve == "cdf" else beyond.above
        )
        shares[(steps < beyond.lower) | (steps > beyond.upper)] = np.nan
        areas.append(Area(steps, share * shares, share * shares, 0.0, is_data=True))
    elif choices.hist and len(x) and len(own := view.worth_showing(fit, log_x)):
        edges, mass = _histogram(fit, (float(own.min()), float(own.max())), log_x)
        widths = np.diff(np.log10(edges) if choices.log else edges)
        tops = (share * mass / widths).repeat(2)
        areas.append(Area(edges.repeat(2)[1:-1], 0 * tops, tops, 0.15, is_data=True))
    if choices.fill and len(x):
        areas.append(Area(x, np.zeros(len(x)), factor * y, 0.45 if choices.has_rows else 0.25))
    if choices.band is not None and len(x):
        if is_density:
            lower, upper = view.band_limits(fit, x, choices.band, choices.rng)
        else:
            lower, upper = _limits_of_shares(fit, x, y, choices)
        areas.append(Area(x, factor * lower, factor * upper, 0.2))

    places, masses = fit.distribution.places, fit.distribution.masses
    stems = (places > least) & is_density
    marks, opacity = view.rug_marks(fit) if choices.rug and view.has_curve(fit) else (_NONE, 1.0)
    atoms = places[stems], share * masses[stems]
    return Layer(x, factor * y, tuple(areas), *atoms, marks[marks > least], opacity)


@np.errstate(all="ignore")
def _cumulative(fit: Fit, x: Floats, curve: str) -> tuple[Floats, Floats]:
    """The "cdf" or "sf" along ascending `x`. Each atom comes twice, so that its step is upright."""
    whole = fit.distribution
    function, sign = (whole.cdf, 1) if curve == "cdf" else (whole.sf, -1)
    within = (x[0] <= whole.places) & (whole.places <= x[-1])
    places = whole.places[within]
    x = np.union1d(x, places)
    at, y = x.searchsorted(places), function(x)
    before = y[at] - sign * whole.masses[within]
    return np.insert(x, at, places), np.insert(y, at, before).clip(0, 1)


def _histogram(fit: Fit, limits: Interval, log_x: bool) -> tuple[Floats, Floats]:
    """The edges of bins over `limits`, and the probability in each of the rows that are no atom."""
    # Even a fit that ignored the rounding needs it read here, or the bins would make a comb.
    data = replace(fit.plan, habits=Habits()).read(fit.data.sample)
    rows, habits = data.rows, data.habits
    least = rows.values[(rows.values > 0).argmax()] if log_x else rows.values[0]
    low, high = max(limits[0], least), min(limits[1], rows.values[-1])
    low, high = (low, high) if low < high else limits
    count = bin_count(rows)
    if circle := fit.data.circle:
        return _round_bins(data, circle, fit.distribution.share)
    if fit.data.has_intervals and not len(fit.data.layout.sample.exact):
        # Finer bins than the brackets would show detail that the data do not hold.
        ends = np.unique([fit.data.layout.records.low, fit.data.layout.records.high])
        ends = ends[np.isfinite(ends) & ((ends > 0) | (not log_x))]
        edges = np.union1d(ends[:: len(ends) // 100 + 1], ends[-1:])
    elif habits.step and not (habits.uneven or log_x):
        step = habits.step
        width = step * max(round((high - low) / count / step), 1)
        start = rows.values[min(rows.values.searchsorted(low), len(rows) - 1)] - step / 2
        edges = start + width * np.arange(max((high - start) // width, 0) + 2)
        edges = edges.clip(*fit.plan.bounds)
    else:
        edges, rows = (np.geomspace if log_x else np.linspace)(low, high, count + 1), data.spread
    below = np.append(rows.share_below(edges[:-1], "left"), rows.share_below(edges[-1:], "right"))
    return edges, fit.distribution.share * np.diff(below)


def _round_bins(data: Recording, circle: Circle, share: float) -> tuple[Floats, Floats]:
    """Bins that fill the turn, each with whole steps of any rounding."""
    rows, step, count = data.spread, data.habits.step, bin_count(data.rows)
    if step and not data.habits.uneven and (steps := round(circle.period / step)) < 1000:
        count = next(n for n in range(min(count, steps), 0, -1) if steps % n == 0 or n < count / 2)
        circle = circle.from_(circle.start + (data.rows.values[0] - circle.start) % step - step / 2)
        rows = wrapped(rows, circle)
    edges = np.linspace(*circle, count + 1)
    return edges, share * np.histogram(rows.values, edges, weights=rows.mass)[0]


def bin_count(sample: Sample) -> int:
    return int(np.clip(3 * sample.size ** (1 / 3), 8, 80))


def _empirical(sample: Sample, limits: Interval, least: float, curve: str) -> tuple[Floats, Floats]:
    """The sample's own distribution function, to within 0.001."""
    x = np.union1d(sample.quantile(np.linspace(0, 1, 1001)), limits)
    x = x[x > least]
    below = np.column_stack([sample.share_below(x, "left"), sample.share_below(x, "right")]).ravel()
    return x.repeat(2), below if curve == "cdf" else 1 - below


def _limits_of_shares(fit: Fit, x: Floats, p: Floats, choices: Choices) -> tuple[Floats, Floats]:
    """A 95% band round probabilities: Wilson's at each point, or Dvoretzky-Kiefer-Wolfowitz's."""
    n, band = fit.data.size / fit.plan.read(fit.data.sample).copies, choices.band
    if fit.data.has_intervals and band in ("pointwise", "simultaneous"):
        # Those formulas would take the intervals for exact rows.
        rng = np.random.default_rng(choices.rng)
        cdfs = [fit.resampled_intervals(rng).cdf(x) for _ in range(RESAMPLES)]
        misses = np.nan_to_num(np.abs(cdfs - np.mean(cdfs, axis=0)))
        misses = misses if band == "pointwise" else misses.max(axis=1)
        centre, half = p, np.quantile(misses, 0.95, axis=0)
    elif band == "simultaneous":
        centre, half = p, np.array(sqrt(log(2 / 0.05) / (2 * n)))
    elif band == "pointwise":
        k = NormalDist().inv_cdf(0.975) ** 2 / n
        centre, half = (p + k / 2) / (1 + k), np.sqrt(k * p * (1 - p) + k * k / 4) / (1 + k)
    else:
        raise ValueError(f'band of a cdf or sf must be "pointwise" or "simultaneous"; got {band!r}')
    return (centre - half).clip(0, 1), (centre + half).clip(0, 1)
