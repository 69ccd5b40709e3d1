"""The L1 distance between two fits, and a permutation test of whether it is more than chance."""

from collections.abc import Sequence

import numpy as np

from pyl1kde._typing import WHOLE_LINE, Floats, Ints
from pyl1kde.answers.resampling import Refitter
from pyl1kde.estimate.distribution import Distribution
from pyl1kde.fitting import Options, make_plan
from pyl1kde.kernels import GAUSSIAN
from pyl1kde.progress import batches
from pyl1kde.sample import Sample


@np.errstate(all="ignore")
def l1_distance(one: Distribution, other: Distribution) -> float:
    """The integral of the absolute difference, atoms included: from 0 to 2."""
    places = one.atoms.keys() | other.atoms.keys()
    total = sum(abs(one.atoms.get(place, 0) - other.atoms.get(place, 0)) for place in places)
    parts = [
        (sign * distribution.share, distribution.continuous)
        for sign, distribution in ((1, one), (-1, other))
        if distribution.continuous is not None
    ]
    if parts:
        x = np.unique(
            np.concatenate([part.transform.inverse(part.curve.knots) for _, part in parts])
        )
        difference = sum(share * part.cdf(x) for share, part in parts)
        total += np.abs(np.diff(difference, prepend=0, append=sum(s for s, _ in parts))).sum()
    return min(float(total), 2.0)


@np.errstate(all="ignore")
def permutation_pvalue(
    samples: Sequence[Sample], permutations: int, rng: np.random.Generator
) -> float:
    """Test that two samples come from one distribution.

    The statistic is the L1 distance between their estimates under the plan chosen for the pooled
    data. That plan is blind to the labels, so the test is exact.
    """
    values = np.concatenate([sample.values for sample in samples])
    counts = np.concatenate([sample.multiplicity for sample in samples])
    # Weights of mean 1 in each sample can be exchanged between them.
    weights = np.concatenate(
        [s.mass / s.multiplicity * s.multiplicity.sum() for s in samples]
    ).round(9)
    order = np.argsort(values)
    pooled = Sample.from_data(values, weights * counts)
    options = Options("yatracos", GAUSSIAN, "auto", (0, 2), 1.0, "auto", WHOLE_LINE)
    plan, _ = make_plan(pooled, options, rng)

    # Each row falls in a cell: an atom, or else the nearest node.
    places = np.array(sorted(plan.ties.atoms))
    cells, refitter = places.searchsorted(values), None
    smooth_rows = order[~np.isin(values[order], places)]
    if plan.bandwidth:
        refitter = Refitter.over(plan, Sample(plan.transform.forward(values[smooth_rows])))
        cells[smooth_rows] = len(places) + np.rint(refitter.lattice.positions)
    size = len(places) + (refitter.lattice.size if refitter else 0)

    # Rows that share a cell and a weight are alike, so only their numbers need be drawn.
    kinds, kind_of = np.unique(cells + 1j * weights, return_inverse=True)
    totals = np.bincount(kind_of, counts).astype(np.int64)
    first = np.bincount(kind_of[: len(samples[0])], samples[0].multiplicity, len(kinds))

    def masses(drawn: Ints | Floats) -> Floats:
        index = kinds.real.astype(np.intp) + size * np.arange(len(drawn))[:, None]
        binned = np.bincount(index.ravel(), (drawn * kinds.imag).ravel(), size * len(drawn))
        shares = binned.reshape(-1, size) / (drawn @ kinds.imag)[:, None]
        if refitter:
            smooth = shares[:, len(places) :]
            smooth[:] = refitter.estimates(smooth, drawn[0].sum()) * smooth.sum(1, keepdims=True)
        return np.asarray(shares)

    def statistic(drawn: Ints | Floats) -> Floats:
        return np.asarray(np.abs(masses(drawn) - masses(totals - drawn)).sum(axis=1))

    observed, as_large = statistic(first[None])[0], 0
    for batch in batches(permutations, len(kinds) + size, "Permuting"):
        drawn = rng.multivariate_hypergeometric(totals, int(first.sum()), batch)
        as_large += int(np.count_nonzero(statistic(drawn) >= observed - 1e-6))
    return (1 + as_large) / (1 + permutations)
