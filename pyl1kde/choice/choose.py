"""The choice among maps, edges and degrees: the best log score, after a price for each extra."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from pyl1kde._typing import Interval
from pyl1kde.choice.candidates import BOTH, FAMILIES, Candidate, Landmarks
from pyl1kde.choice.scores import Grids
from pyl1kde.estimate.smoothing import Closed
from pyl1kde.sample import Sample
from pyl1kde.transforms import Identity, Reflected, Transform

# By degree: the least bandwidth that hides the comb of rounded data, in steps of the rounding.
STEPS_PER_BANDWIDTH = {0: 0.7, 2: 1.0}

# What each extra must gain in log likelihood to earn its place. An edge gains about 1 on any
# data, and a false one draws a cliff, so it costs the most.
_MAP_PRICE = 2.0
_EDGE_PRICE = 3.7
_DEGREE_PRICE = 1.0
_NARROWING_PRICE = 1.5

_HEAT_CELLS = 48
_FINALISTS = 4
# A declared bound within this many mean gaps of the data is where they end.
_NEAR_BOUND = 6


class _Entry(NamedTuple):
    """A candidate under one choice of edges and degree, with its score net of prices."""

    score: float
    candidate: Candidate
    closed: Closed
    degree: int


def choose(
    sample: Sample, family: str, degrees: Sequence[int], bounds: Interval, step: float
) -> tuple[Transform, int]:
    """Pick a member of `family`, and one of `degrees`, for data rounded to `step`.

    A heat on a coarse grid picks a few finalists, which meet their neighbours on a finer one.
    """
    sample = _without_negligible_tails(sample)
    candidates = list(FAMILIES[family](Landmarks(sample, bounds)))
    at_bounds = _at_bounds(sample, bounds)
    heat = _ranked(candidates, sample, _HEAT_CELLS, degrees, at_bounds, step)
    leaders = list({id(entry.candidate): entry.candidate for entry in heat}.values())
    # The first candidate is the plainest, and the finer grid may show what it can do.
    finalists = [candidates[0], *leaders[:_FINALISTS], *leaders[0].neighbours()]
    finalists = list({candidate.transform: candidate for candidate in finalists}.values())
    cells = 128 if sample.size < 3000 else 192
    _, winner, closed, degree = _ranked(finalists, sample, cells, degrees, at_bounds, step)[0]
    guessed = closed[0] and not at_bounds[0], closed[1] and not at_bounds[1]
    return _with_edges(winner.transform, sample, guessed) if any(
        guessed
    ) else winner.transform, degree


def _ranked(
    candidates: list[Candidate],
    sample: Sample,
    cells: int,
    degrees: Sequence[int],
    at_bounds: Closed,
    step: float,
) -> list[_Entry]:
    """Every candidate under each of its choices of edges and degree, the best first."""
    grids = Grids.under([candidate.transform for candidate in candidates], sample, cells)
    is_map = [not isinstance(candidate.transform, Identity) for candidate in candidates]
    prices = (
        _MAP_PRICE * np.array(is_map) + _NARROWING_PRICE * np.arange(len(grids.widths))[:, None]
    )
    closings = [
        {(lower or at_bounds[0], upper or at_bounds[1]) for lower, upper in candidate.closings}
        for candidate in candidates
    ]
    entries = []
    for closed, degree in product(sorted(set().union(*closings)), degrees):
        # Beside degree 2, the plain estimate wins only where it can be flat.
        if degree < max(degrees) and closed != BOTH:
            continue
        rows = np.flatnonzero([closed in tried for tried in closings])
        net = grids.log_scores(rows, closed, degree) - prices[:, rows]
        combed = grids.widths[:, None] < STEPS_PER_BANDWIDTH[degree] * step * grids.steepest[rows]
        best = np.where(combed | np.isnan(net), -np.inf, net).max(axis=0)
        best -= _EDGE_PRICE * (sum(closed) - sum(at_bounds)) + _DEGREE_PRICE * degree
        entries += [_Entry(best[i], candidates[row], closed, degree) for i, row in enumerate(rows)]
    return sorted(entries, key=lambda entry: -entry.score)


def _without_negligible_tails(sample: Sample) -> Sample:
    """Drop outer points whose weights add up to a sliver of one observation."""
    first, last = sample.rank(np.array([0, 1]) + np.array([1, -1]) * 1e-6 / sample.size)
    return sample if last - first == len(sample) - 1 else sample.subset(slice(first, last + 1))


def _end_gaps(sample: Sample, transform: Transform) -> tuple[float, float]:
    """The mean gap between observations at each end, on the data's scale."""
    k = min(len(sample) - 1, max(3, int(len(sample) ** 0.4)))
    y = transform.forward(sample.values[[0, k, -1 - k, -1]])
    slopes = np.exp(transform.log_slope(sample.values[[0, -1]]))
    first, last = sample.multiplicity[:k].sum(), sample.multiplicity[-k:].sum()
    return float((y[1] - y[0]) / first / slopes[0]), float((y[3] - y[2]) / last / slopes[1])


def _at_bounds(sample: Sample, bounds: Interval) -> Closed:
    """Whether the data run up to each declared bound."""
    below, above = _end_gaps(sample, Identity())
    return (
        bool(sample.values[0] - bounds[0] <= _NEAR_BOUND * below),
        bool(bounds[1] - sample.values[-1] <= _NEAR_BOUND * above),
    )


def _with_edges(transform: Transform, sample: Sample, guessed: Closed) -> Reflected:
    """Put soft edges just beyond the data, leaving about one observation's mass outside each."""
    below, above = (gap / 2 for gap in _end_gaps(sample, transform))
    return Reflected(
        float(sample.values[0] - below) if guessed[0] else -np.inf,
        float(sample.values[-1] + above) if guessed[1] else np.inf,
        transform,
        (below * guessed[0], above * guessed[1]),
    )
