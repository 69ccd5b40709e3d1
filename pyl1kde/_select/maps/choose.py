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
from pyl1kde.transforms.base import family_of

# What each extra must gain in log likelihood to earn its place. An edge gains about 1 on any
# data, and a false one draws a cliff, so it costs the most. A map that is centred on the densest
# place has had many places to pick from.
_MAP_PRICE = 2.0
_SEARCH_PRICE = 2.5
_EDGE_PRICE = 3.7
_DEGREE_PRICE = 1.0
_NARROWING_PRICE = 1.5
# A few points can be fitted by anything, so maps and edges cost twice as much at this size.
_DOUBLE_PRICE_SIZE = 18

_HEAT_CELLS = 48
_FINALISTS = 2


class Choice(NamedTuple):
    """A map and a degree, with the bandwidth that the log score favours for them, if any."""

    transform: Transform
    degree: int
    favoured: float | None = None


class _Entry(NamedTuple):
    """A candidate under one choice of edges and degree, with its score net of prices."""

    score: float
    candidate: Candidate
    closed: Closed
    degree: int
    favoured: float


def choose(
    sample: Sample, family: str, degrees: Sequence[int], bounds: Interval, resolution: Resolution
) -> Choice:
    """Pick a member of `family`, and one of `degrees`.

    A heat on a coarse grid picks a few finalists, which meet their neighbours on a finer one.
    """
    reached = bounds_reached(sample, bounds)
    scored = out_to_bounds(sample, bounds, reached) if family == "auto" else sample
    contest = _Contest(scored, degrees, reached, resolution)
    candidates = list(FAMILIES[family](Landmarks(scored, bounds, resolution)))
    heat = _exact_enough(contest.ranked(candidates, _HEAT_CELLS), sample)
    leaders = [entry.candidate for entry in islice(heat, _FINALISTS)] or candidates[:1]
    # The first candidate is the plainest, and the finer grid may show what it can do.
    finalists = [candidates[0], *leaders, *leaders[0].neighbours()]
    finalists = list({candidate.transform: candidate for candidate in finalists}.values())
    final = list(contest.ranked(finalists, 128 if sample.size < 3000 else 192))
    best = next(_exact_enough(final, sample), final[0])
    guessed = best.closed[0] and not reached[0], best.closed[1] and not reached[1]
    transform = best.candidate.transform
    if any(guessed):
        transform = with_soft_edges(transform, sample, np.where(guessed, sample.ends, np.nan))
    return Choice(transform, best.degree, best.favoured if best.score > -np.inf else None)


@dataclass(frozen=True, eq=False)
class _Contest:
    sample: Sample
    degrees: Sequence[int]
    reached: Closed
    resolution: Resolution

    def ranked(self, candidates: list[Candidate], cells: int) -> Iterator[_Entry]:
        """Every candidate under each of its choices of edges and degree, the best first."""
        sample, degrees, reached, resolution = vars(self).values()
        # A map is extended only beyond the data, which is not where it is scored.
        maps = [family_of(candidate.transform) for candidate in candidates]
        grids, dearer = Grids.under(maps, sample, cells), 1 + _DOUBLE_PRICE_SIZE / sample.size
        # As in the BIC, a needless map should grow ever rarer with the sample. But the densest
        # place of a large sample is seldom a chance clump.
        growth = max(1, np.log(sample.size) / 7)
        map_price, search_price = _MAP_PRICE * growth, _SEARCH_PRICE / growth**2
        extras = [
            map_price * (not isinstance(each.transform, Identity)) + search_price * each.searched
            for each in candidates
        ]
        narrowing = _NARROWING_PRICE * np.arange(len(grids.widths))[:, None]
        prices, widths = dearer * np.array(extras) + narrowing, grids.widths[:, None] * grids.step
        least = resolution.least_bandwidths(maps)
        if len(degrees) > 1:
            # Beside degree 2, the plain estimate is of use only where it is flat between two edges.
            least[0] = np.maximum(least[0], grids.span / 5)
        closings = [
            {(lower or reached[0], upper or reached[1]) for lower, upper in candidate.closings}
            for candidate in candidates
        ]
        trials = [
            (closed, degree, [row for row, tried in enumerate(closings) if closed in tried])
            for closed, degree in product(sorted(set().union(*closings)), degrees)
            if degree == max(degrees) or closed == BOTH
        ]
        # From here a column is a candidate under one choice of edges and degree.
        columns = [(row, closed, degree) for closed, degree, rows in trials for row in rows]
        rows = np.array([row for row, _, _ in columns])
        net = np.hstack([grids.log_scores(np.array(r), c, d) for c, d, r in trials])
        net, widths = net - prices[:, rows], widths[:, rows]
        net[(widths < [least[d][row] for row, _, d in columns]) | ~np.isfinite(net)] = -np.inf
        scores = net.max(axis=0) - [
            _DEGREE_PRICE * degree + dearer * _EDGE_PRICE * (sum(closed) - sum(reached))
            for _, closed, degree in columns
        ]
        # The price of narrowing guards the choice of map. In full it would hide true modes.
        votes = np.exp(net + narrowing / 2 - (net + narrowing / 2).max(axis=0))
        favoured = np.exp((np.log(widths) * votes).sum(axis=0) / votes.sum(axis=0))
        for place in np.argsort(-scores, kind="stable").tolist():
            row, closed, degree = columns[place]
            yield _Entry(scores[place], candidates[row], closed, degree, favoured[place])


def _exact_enough(entries: Iterable[_Entry], sample: Sample) -> Iterator[_Entry]:
    """Each candidate's best entry, unless a far outlier has left its map short of digits."""
    x = np.append(sample.quantile([0.25, 0.5, 0.75]), sample.ends)
    allowed = 1e-7 * (x[2] - x[0] + np.abs(x - x[1])) + 8 * np.spacing(np.abs(x))
    seen = set()
    for entry in entries:
        if id(entry.candidate) not in seen:
            seen.add(id(entry.candidate))
            transform = family_of(entry.candidate.transform)
            back = transform.inverse(np.nextafter(transform.forward(x), 0))
            if (np.abs(back - x) <= allowed).all():
                yield entry
