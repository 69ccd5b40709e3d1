"""One fit, from a sorted sample and checked options: ties, map, degree, bandwidth, estimate."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from pyl1kde._typing import Floats, Interval
from pyl1kde.bandwidth import averaged, classical
from pyl1kde.bandwidth.paper import MinimumDistance
from pyl1kde.bandwidth.selection import Selection
from pyl1kde.bins import blur_the_peak, split_bins, widest_bin
from pyl1kde.choice.choose import STEPS_PER_BANDWIDTH, choose
from pyl1kde.estimate.distribution import Distribution
from pyl1kde.estimate.mapped import MappedEstimate, mapped_smoother
from pyl1kde.estimate.tabulate import Smoother
from pyl1kde.kernels import Kernel
from pyl1kde.sample import Sample
from pyl1kde.ties import AtomRule, Ties, read_ties
from pyl1kde.transforms import Identity, Transform

Bandwidth = float | str | MinimumDistance | Callable[[Floats], float]

_MOST_BINS = 2**20


class Rows(Protocol):
    """Data that can be sorted or, if they are many, binned. Each is done only on demand."""

    @property
    def sample(self) -> Sample: ...

    @property
    def digest(self) -> Sample | None: ...


@dataclass(frozen=True)
class Options:
    """What to fit. A name as `transform`, or several `degrees`, leaves the choice to the data."""

    bw: Bandwidth
    kernel: Kernel
    transform: Transform | str
    degrees: tuple[int, ...]
    adjust: float
    atoms: AtomRule
    bounds: Interval


@dataclass(frozen=True, eq=False)
class Plan:
    """All that a fit decided. With the data, it determines the estimate.

    Attributes
    ----------
    family : str or None
        The family from which the data chose the map, if they did.
    effective_size : float
        The effective number of observations behind the continuous part.
    """

    kernel: Kernel
    transform: Transform
    family: str | None
    degree: int
    selection: Selection
    adjust: float
    ties: Ties
    bounds: Interval
    effective_size: float

    @property
    def bandwidth(self) -> float:
        return self.selection.bandwidth * self.adjust

    @property
    def smoother(self) -> Smoother:
        return mapped_smoother(self.transform, self.bounds, self.kernel, self.degree)


def fit(rows: Rows, options: Options, rng: np.random.Generator) -> tuple[Plan, Distribution]:
    """Make every choice, and estimate the distribution."""
    plan, rest = plan_rows(rows, options, rng)
    distribution = carry_out(plan, rest)
    if rest is not None and rest.binned is True:
        assert distribution.continuous is not None
        if blur_the_peak(rest, distribution.continuous.curve, plan.bandwidth):
            distribution = carry_out(plan, rows.sample)
    return plan, distribution


@np.errstate(all="ignore")
def plan_rows(rows: Rows, options: Options, rng: np.random.Generator) -> tuple[Plan, Sample | None]:
    """`make_plan`, on the smallest form of the rows that is fine enough for the bandwidth."""
    sample = _smallest_form(rows, options)
    while True:
        plan, rest = make_plan(sample, options, rng)
        width = 0.0 if rest is None else widest_bin(rest, plan.transform.forward)
        if 1.4 * width <= plan.bandwidth or len(sample) > _MOST_BINS:
            return plan, rest
        is_digest = sample.binned is True
        sample = rows.sample if is_digest else split_bins(sample, plan.transform.forward, width / 8)


def _smallest_form(rows: Rows, options: Options) -> Sample:
    """The digest, if there is one and the options need no single rows; else the sorted rows."""
    binnable = options.bw == "yatracos" or isinstance(options.bw, float)
    if binnable and options.atoms in ("auto", ()) and not options.kernel.compact:
        return rows.digest or rows.sample
    return rows.sample


@np.errstate(all="ignore")
def make_plan(
    sample: Sample, options: Options, rng: np.random.Generator
) -> tuple[Plan, Sample | None]:
    """Make every choice, and return the sample from which to estimate the continuous part."""
    transform, family, degree = options.transform, None, min(options.degrees)
    rest: Sample | None
    if options.bw == "yatracos" or options.atoms or isinstance(transform, str):
        ties, rest, untied = read_ties(sample, options.atoms, options.bounds)
    else:
        ties, rest, untied = Ties(), sample, sample

    if rest is None or untied is None:
        transform, degree, size = Identity(), 0, 0.0
        selection = Selection(0.0, "none, since every value is an atom")
    else:
        if transform == "auto" and untied.size < averaged.FEWEST_TO_SPLIT:
            transform = Identity()
        if isinstance(transform, str):
            family = transform
            _check_family(family, untied)
            transform, degree = choose(untied, family, options.degrees, options.bounds, ties.step)
        elif transform != Identity():
            _check_map(transform, rest)
        smoother = mapped_smoother(transform, options.bounds, options.kernel, degree)
        if options.bw == "yatracos":
            selection = _default_rule(rest, untied, ties.step, transform, smoother, rng)
        else:
            selection, rest = _other_rule(rest, transform, options, rng)
        size = untied.size if options.bw == "yatracos" else rest.size
    plan = Plan(
        options.kernel,
        transform,
        family,
        degree,
        selection,
        options.adjust,
        ties,
        options.bounds,
        size,
    )
    return plan, rest


@np.errstate(all="ignore")
def carry_out(plan: Plan, rest: Sample | None) -> Distribution:
    """Estimate the distribution, given the sample less its atoms."""
    if rest is None:
        return Distribution(None, plan.ties.atoms)
    estimate = MappedEstimate.from_sample(
        rest, plan.transform, plan.bounds, plan.smoother, plan.bandwidth
    )
    return Distribution(estimate, plan.ties.atoms)


def _default_rule(
    rest: Sample,
    untied: Sample,
    step: float,
    transform: Transform,
    smoother: Smoother,
    rng: np.random.Generator,
) -> Selection:
    spacing = widest_bin(rest, transform.forward)
    if step:
        # Untying can carry a point out of the map's domain.
        untied = untied.mapped(lambda x: _into_domain(x, transform, rest))
        steepest = transform.log_slope(rest.quantile(np.linspace(0.01, 0.99, 99))).max()
        spacing = max(spacing, step * float(np.exp(steepest)))
    least = STEPS_PER_BANDWIDTH[smoother.degree] * spacing
    return averaged.select(untied, transform.forward, smoother, least, rng)


def _into_domain(x: Floats, transform: Transform, rest: Sample) -> Floats:
    low, high = transform.edges
    return np.clip(x, (low + rest.values[0]) / 2, (high + rest.values[-1]) / 2)


def _other_rule(
    rest: Sample, transform: Transform, options: Options, rng: np.random.Generator
) -> tuple[Selection, Sample]:
    bw = options.bw
    if isinstance(bw, float):
        return Selection(bw, "given"), rest
    mapped = rest.mapped(transform.forward)
    if isinstance(bw, str):
        return classical.select(bw, mapped, options.kernel), rest
    if isinstance(bw, MinimumDistance):
        selection, used = bw.select(mapped, options.kernel, rng)
        return selection, used.mapped(transform.inverse)
    return Selection(bw(mapped.values.copy()), "a given function"), rest


def _check_family(family: str, sample: Sample) -> None:
    if len(sample) < averaged.FEWEST_TO_SPLIT:
        raise ValueError(
            f'transform="{family}" needs {averaged.FEWEST_TO_SPLIT} distinct values to choose its '
            f"parameters; got {len(sample)}. Pass a map from pyl1kde.transforms instead"
        )
    if family == "box-cox" and sample.values[0] <= 0:
        raise ValueError('transform="box-cox" needs positive data; try "shifted-power"')


def _check_map(transform: Transform, sample: Sample) -> None:
    low, high = transform.edges
    x = sample.quantile(np.linspace(0, 1, 65))
    x[0], x[-1] = sample.values[0], sample.values[-1]
    y = transform.forward(x)
    if x[0] < low or x[-1] > high or not np.isfinite(y).all():
        raise ValueError(
            f"transform {transform.formula()} needs data within ({low:g}, {high:g}), but they run "
            f'from {x[0]:g} to {x[-1]:g}; use another map, or transform="auto"'
        )
    increasing = (y[1:] >= y[:-1]).all() and y[-1] > y[0]
    inverted = np.allclose(transform.forward(transform.inverse(y)), y, atol=1e-6 * (y[-1] - y[0]))
    if not (increasing and inverted) or np.isnan(transform.log_slope(x)).any():
        raise ValueError(
            f"transform must be increasing on the data, with a matching inverse; "
            f"{transform.formula()} is not"
        )
