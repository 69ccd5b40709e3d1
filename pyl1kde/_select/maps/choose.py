"""The choice among maps, edges and degrees: the best log score, after a price for each extra."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from pyl1kde._estimate.smoothing import Closed
from pyl1kde._sample.noise import Resolution
from pyl1kde._sample.sample import Sample
from pyl1kde._select.maps.candidates import BOTH, FAMILIES, Candidate, Landmarks
from pyl1kde._select.maps.edges import bounds_reached, out_to_bounds, with_soft_edges
from pyl1kde._select.maps.scores import Grids
from pyl1kde._typing import Interval
from pyl1kde.transforms import Identity, Transform

# What each extra must gain in log likelihood to earn its place. An edge gains about 1 on any
# data, and a false one draws a cliff, so it costs the most. A map that is centred on the densest
# place has had many places to pick from.
_MAP_PRICE = 2.0
_SEARCH_PRICE = 1.5
_EDGE_PRICE = 3.7
_DEGREE_PRICE = 1.0
_NARROWING_PRICE = 1.5
# A few points can be fitted by anything, so maps and edges cost twice as much at this size.
_DOUBLE_PRICE_SIZE = 18

_HEAT_CELLS = 48
_FINALISTS = 4


class _Entry(NamedTuple):
    """A candidate under one choice of edges and degree, with its score net of prices."""

    score: float
    candidate: Candidate
    closed: Closed
    degree: int


def choose(
    sample: Sample, family: str, degrees: Sequence[int], bounds: Interval, resolution: Resolution
) -> tuple[Transform, int]:
    """Pick a member of `family`, and one of `degrees`.

    A heat on a coarse grid picks a few finalists, which meet their neighbours on a finer one.
    """
    sample = _without_negligible_tails(sample)
    reached = bounds_reached(sample, bounds)
    scored = out_to_bounds(sample, bounds, reached) if family == "auto" else sample
    contest = _Contest(scored, degrees, reached, resolution)
    candidates = list(FAMILIES[family](Landmarks(scored, bounds, resolution)))
    heat = (entry.candidate for entry in contest.ranked(candidates, _HEAT_CELLS))
    leaders = list(islice(_exact_enough(heat, sample), _FINALISTS)) or candidates[:1]
    # The first candidate is the plainest, and the finer grid may show what it can do.
    finalists = [candidates[0], *leaders, *leaders[0].neighbours()]
    finalists = list({candidate.transform: candidate for candidate in finalists}.values())
    _, winner, closed, degree = contest.ranked(finalists, 128 if sample.size < 3000 else 192)[0]
    guessed = closed[0] and not reached[0], closed[1] and not reached[1]
    if any(guessed):
        return with_soft_edges(winner.transform, sample, guessed), degree
    return winner.transform, degree


@dataclass(frozen=True, eq=False)
class _Contest:
    sample: Sample
    degrees: Sequence[int]
    reached: Closed
    resolution: Resolution

    def ranked(self, candidates: list[Candidate], cells: int) -> list[_Entry]:
        """Every candidate under each of its choices of edges and degree, the best first."""
        sample, degrees, reached, resolution = vars(self).values()
        maps = [candidate.transform for candidate in candidates]
        grids, dearer = Grids.under(maps, sample, cells), 1 + _DOUBLE_PRICE_SIZE / sample.size
        extras = [
            _MAP_PRICE * (each.transform != Identity()) + _SEARCH_PRICE * each.searched
            for each in candidates
        ]
        narrowings = np.arange(len(grids.widths))[:, None]
        prices = dearer * np.array(extras) + _NARROWING_PRICE * narrowings
        closings = [
            {(lower or reached[0], upper or reached[1]) for lower, upper in candidate.closings}
            for candidate in candidates
        ]
        entries = []
        for closed, degree in product(sorted(set().union(*closings)), degrees):
            # Beside degree 2, the plain estimate wins only where it can be flat.
            if degree < max(degrees) and closed != BOTH:
                continue
            rows = np.flatnonzero([closed in tried for tried in closings])
            net = grids.log_scores(rows, closed, degree) - prices[:, rows]
            least = [resolution.least_bandwidth(maps[row], degree) for row in rows]
            combed = grids.widths[:, None] * grids.step[rows] < least
            best = np.where(combed | np.isnan(net), -np.inf, net).max(axis=0)
            best -= dearer * _EDGE_PRICE * (sum(closed) - sum(reached)) + _DEGREE_PRICE * degree
            entries += [_Entry(best[i], candidates[k], closed, degree) for i, k in enumerate(rows)]
        return sorted(entries, key=lambda entry: -entry.score)


def _exact_enough(candidates: Iterable[Candidate], sample: Sample) -> Iterator[Candidate]:
    """Each candidate once, less those that a far outlier has left without digits for the bulk."""
    quartiles = sample.quantile([0.25, 0.5, 0.75])
    allowed = 1e-7 * np.ptp(quartiles) + 8 * np.spacing(np.abs(quartiles).max())
    for candidate in {id(each): each for each in candidates}.values():
        y = candidate.transform.forward(quartiles)
        if (np.abs(candidate.transform.inverse(np.nextafter(y, 0)) - quartiles) <= allowed).all():
            yield candidate


def _without_negligible_tails(sample: Sample) -> Sample:
    """Drop outer points whose weights add up to a sliver of one observation."""
    first, last = sample.rank(np.array([0, 1]) + np.array([1, -1]) * 1e-6 / sample.size)
    return sample if last - first == len(sample) - 1 else sample.subset(slice(first, last + 1))
