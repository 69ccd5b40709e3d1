"""A permutation test of whether two samples come from one distribution."""

from collections.abc import Sequence

import numpy as np

from pyl1kde._estimate.lattice import interpolate
from pyl1kde._fit.planning import Options, make_plan
from pyl1kde._infer.progress import batches
from pyl1kde._infer.resampling import Refitter
from pyl1kde._sample.filled import Filled
from pyl1kde._sample.reading import read
from pyl1kde._sample.sample import Sample, crowding_levels
from pyl1kde._sample.tally import find, first_of_each_value
from pyl1kde._typing import WHOLE_LINE, Floats, Ints, Mask

_LEVELS = crowding_levels(512)


@np.errstate(all="ignore")
def permutation_test(
    samples: Sequence[Sample], permutations: int, rng: np.random.Generator
) -> tuple[float, float]:
    """The L1 distance between the two estimates under the pooled data's plan, and its p-value.

    That plan is blind to the labels, so the test is exact for independent rows of equal weight.
    """
    if any(isinstance(sample, Filled) for sample in samples):
        raise ValueError(
            "compare needs exact rows, and these data hold intervals; use distance() for the size "
            "of the difference, and a log-rank or chi-squared test for its p-value"
        )
    first, second = map(_exchangeable, samples)
    if any(sample.binned is not None and sample.binned.any() for sample in samples):
        tallies = [_tallied(sample) for sample in samples]
        first, second = _in_common_cells(tallies, [first.size, second.size])
    values = np.append(first.values, second.values)
    order = np.argsort(values)
    counts = np.append(first.multiplicity, second.multiplicity)[order]
    starts = np.flatnonzero(first_of_each_value(Sample(values[order])))
    totals = np.add.reduceat(counts, starts)
    observed = np.add.reduceat(counts * (order < len(first)), starts)
    pooled = Sample(values[order][starts], totals / totals.sum(), totals)
    # Single rows are read far more quickly than points with counts.
    rows = Sample(values[order]) if counts.max() == 1 else pooled
    plan, data = make_plan(rows, Options(), rng)

    # Rows are drawn by kind: each atom, then each run of values that no node's border divides.
    is_atom = find(pooled.values, np.array(plan.atoms), 0) >= 0
    atoms, refitter = np.count_nonzero(is_atom), None
    runs, borders = np.empty(0, np.intp), np.empty(0)
    if len(data.rows):
        refitter = Refitter.over(plan, plan.points(data))
        below = np.append(0, np.cumsum(totals[~is_atom]))
        shares = np.append(0, np.cumsum(refitter.binned(refitter.points.mass[None])))
        # A value that is spread over several nodes shares its rows among them.
        reached = np.interp(shares, below / below[-1], np.arange(len(below)))
        cuts = np.unique([np.floor(reached), np.ceil(reached)]).astype(np.intp)
        runs = cuts[:-1]
        borders = np.interp(shares, below[cuts] / below[-1], np.arange(len(cuts)))

    def by_kind(rows: Ints | Floats) -> Ints:
        return np.append(rows[is_atom], np.add.reduceat(rows[~is_atom], runs)).astype(np.int64)

    def masses(drawn: Ints) -> Floats:
        shares = drawn / drawn.sum(axis=1, keepdims=True)
        if refitter is None:
            return np.asarray(shares)
        through = np.pad(np.cumsum(shares[:, atoms:], axis=1), ((0, 0), (1, 0)))
        curves = refitter.estimates(np.diff(interpolate(through, borders)), drawn[0].sum())
        return np.hstack([shares[:, :atoms], curves * through[:, -1:]])

    kinds = by_kind(totals)

    def statistic(drawn: Ints) -> Floats:
        return np.asarray(np.abs(masses(drawn) - masses(kinds - drawn)).sum(axis=1))

    distance, as_large = float(statistic(by_kind(observed)[None])[0]), 0
    for batch in batches(permutations, len(kinds) + len(borders), "Permuting"):
        drawn = _relabelled(kinds, int(observed.sum()), batch, rng)
        as_large += int(np.count_nonzero(statistic(drawn) >= distance - 1e-6))
    return min(distance, 2.0), (1 + as_large) / (1 + permutations)


def _relabelled(kinds: Ints, size: int, batch: int, rng: np.random.Generator) -> Ints:
    """The rows of each kind in `batch` random samples of `size`, without replacement."""
    if kinds.sum() < 10**9:
        return rng.multivariate_hypergeometric(kinds, size, batch)
    # NumPy stops there. The smaller sample is then drawn with replacement, and its noise shrunk.
    fewer = min(size, int(kinds.sum()) - size)
    shares = kinds / kinds.sum()
    noise = rng.multinomial(fewer, shares, batch) - fewer * shares
    drawn = np.rint(fewer * shares + noise * np.sqrt(1 - fewer / kinds.sum())).clip(0, kinds)
    return np.asarray(drawn if fewer == size else kinds - drawn, np.int64)


def _exchangeable(sample: Sample) -> Sample:
    """As many rows of equal weight as the sample is worth, at even steps through its mass.

    Weighted or repeated rows are noisier than their number says, and cannot be swapped for others.
    """
    size = sample.size / read(sample, "auto", WHOLE_LINE).copies
    if sample.weights is None and size == len(sample):
        return sample
    total = max(round(size), 2)
    counts = np.diff(np.floor(np.cumsum(sample.mass) * total + 0.500001), prepend=0)
    kept = counts > 0
    return Sample(sample.values[kept], counts[kept] / total, counts[kept].astype(np.intp))


def _in_common_cells(samples: Sequence[Sample], sizes: list[float]) -> list[Sample]:
    """Count both in the same cells, since at a billion rows their own bins would tell them apart.

    A value at which either has a cell's worth of ties is a cell of its own.
    """
    cuts = np.unique([sample.quantile(_LEVELS) for sample in samples])
    ties = np.concatenate([sample.values[_is_tied(sample)] for sample in samples])
    cuts = np.unique(np.concatenate([cuts, ties, np.nextafter(ties, -np.inf)]))
    centres = np.where(np.isin(cuts, ties), cuts, (cuts + np.append(cuts[0], cuts[:-1])) / 2)
    counted = []
    for sample, size in zip(samples, sizes, strict=True):
        heaps = np.where(_is_tied(sample), sample.mass, 0)
        rest = sample.mass - heaps
        below = np.interp(cuts, sample.values, np.cumsum(rest) - rest / 2, 0, rest.sum())
        below += np.append(0, np.cumsum(heaps))[sample.values.searchsorted(cuts, "right")]
        counts = np.diff(np.rint(np.append(0, below) * size)).astype(np.int64)
        counted.append(Sample(centres, counts / counts.sum(), counts).subset(counts > 0))
    return counted


def _tallied(sample: Sample) -> Sample:
    """The sample with a point for each distinct value. A sketch has that already."""
    starts = np.flatnonzero(first_of_each_value(sample))
    return sample.merged(starts) if sample.binned is None else sample


def _is_tied(sample: Sample) -> Mask:
    """Mark the points that are one value with at least a cell's share of the mass."""
    is_exact = True if sample.binned is None else ~sample.binned
    return is_exact & (sample.multiplicity > 1) & (sample.mass > 0.1 / len(_LEVELS))
