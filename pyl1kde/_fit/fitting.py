"""One fit, from rows and checked options: plan, estimate, check, and adapt where that pays."""

from dataclasses import replace

import numpy as np

from pyl1kde._estimate.bins import split_bins, widest_bin
from pyl1kde._estimate.censored import short_of
from pyl1kde._estimate.distribution import Distribution
from pyl1kde._estimate.mapped import intersection
from pyl1kde._fit.adapting import Rivals
from pyl1kde._fit.circular import fit_round
from pyl1kde._fit.plan import Plan
from pyl1kde._fit.planning import Options, make_plan
from pyl1kde._fit.review import Review
from pyl1kde._input.circle import Circle
from pyl1kde._sample.circular import read_round, wrapped
from pyl1kde._sample.data import Data
from pyl1kde._sample.reading import Recording
from pyl1kde._sample.sample import Sample
from pyl1kde._typing import WHOLE_LINE

_MOST_BINS = 2**20


@np.errstate(all="ignore")
def fit(rows: Data, options: Options, rng: np.random.Generator) -> tuple[Plan, Distribution]:
    """Make every choice, and estimate the distribution."""
    if rows.circle:
        return _fit_periodic(rows, rows.circle, replace(options, crosses_zero=True), rng)
    bounds = intersection(options.bounds, rows.beyond.known)
    options = replace(
        options, bounds=bounds, crosses_zero=options.crosses_zero or not rows.has_zero
    )
    plan, distribution = _fit_sample(rows, options, rng)
    return plan, short_of(rows.beyond, distribution)


def _fit_periodic(
    rows: Data, circle: Circle, options: Options, rng: np.random.Generator
) -> tuple[Plan, Distribution]:
    data = read_round(rows.sample, options.atoms, circle)

    def on_line() -> Plan:
        turn, kept = data.turn, rows.kept
        kept = wrapped(kept, turn) if isinstance(kept, Sample) else turn.wrap(rows.rows)
        opened = replace(rows, kept=kept, circle=None)
        plan, *_ = _fit_sample(opened, replace(options, atoms=tuple(data.line.atoms)), rng)
        return plan

    plan, distribution = fit_round(data, options, rng, on_line)
    if plan.family == "auto" and plan.adjust == 1:
        plan = Review(rows.sample, data, WHOLE_LINE).with_doubts(plan, distribution)
    return plan, distribution


def _fit_sample(
    rows: Data, options: Options, rng: np.random.Generator
) -> tuple[Plan, Distribution]:
    plan, sample, data = plan_rows(rows, options, rng)
    if plan.family != "auto":
        return plan, plan.apply(data)
    review = Review(sample, data, options.side(sample))
    best = review.run(replace(plan, adjust=1.0))
    if len(options.degrees) > 1:
        best = Rivals(review, replace(options, adjust=1.0), rng).best_beside(best)
    return best if plan.adjust == 1 else review.applied(replace(best[0], adjust=plan.adjust))


@np.errstate(all="ignore")
def plan_rows(
    rows: Data, options: Options, rng: np.random.Generator
) -> tuple[Plan, Sample, Recording]:
    """`make_plan`, on the smallest form of the rows that is fine enough for the bandwidth."""
    takes_bins = options.selector.takes_bins and not options.kernel.compact
    sample = (takes_bins and options.atoms in ("auto", (), None) and rows.digest) or rows.sample
    plan, data = make_plan(sample, options, rng)
    while 1.4 * (width := widest_bin(data.rows, plan.transform.forward)) > plan.bandwidth:
        if len(sample) > _MOST_BINS:
            break
        if sample.is_digest:
            sample = rows.sample
        else:
            sample = split_bins(sample, plan.transform.forward, width / 8)
        plan, data = make_plan(sample, options, rng)
    return plan, sample, data
