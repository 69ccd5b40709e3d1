"""Data beyond memory: a Dask collection reduced, in one pass, to points with counts."""

from typing import Any, NamedTuple

import numpy as np

from pyl1kde._input.arrays import as_column
from pyl1kde._input.rows import complete_rows, missing_error
from pyl1kde._sample.sample import Sample
from pyl1kde._typing import Floats, Ints, Mask

# Cuts fall at these quantiles, which crowd towards the tails.
_LEVELS = np.sin(np.linspace(0, np.pi / 2, 2**14)) ** 2
_MERGED_AT_ONCE = 8


class Sketch(NamedTuple):
    """Ascending centres of groups of rows. Sketches of any parts of the data can be merged."""

    values: Floats
    counts: Ints
    binned: Mask
    dropped: int


def is_chunked(data: object) -> bool:
    """Whether `data` is a Dask collection. Asking does not import Dask."""
    return hasattr(data, "to_delayed")


def read_chunked(data: Any, weights: Any, missing: str, joint: bool) -> tuple[Sample, int]:
    """Reduce a Dask array or column to a sample, and count the rows dropped as missing."""
    from dask.delayed import delayed

    if getattr(data, "shape", ())[1:] == (1,):
        data = getattr(data, "iloc", data)[:, 0]
    if joint or getattr(data, "ndim", None) != 1:
        raise ValueError(
            "endog from Dask must be one column of an array or frame; choose one, or for a joint "
            "fit bring the rows, or a random sample of them, into memory with .compute()"
        )
    if weights is not None:
        raise ValueError("weights cannot be used with Dask data; compute both into memory first")
    # This checks `missing` before the long pass.
    complete_rows(np.empty(0), None, missing, "endog")
    parts = [delayed(sketch)(chunk) for chunk in data.to_delayed()]
    while len(parts) > 1:
        starts = range(0, len(parts), _MERGED_AT_ONCE)
        parts = [delayed(merge)(parts[start : start + _MERGED_AT_ONCE]) for start in starts]
    values, counts, binned, dropped = parts[0].compute()
    if dropped and missing == "raise":
        raise missing_error("endog", dropped)
    return Sample(values, counts / counts.sum(), counts, binned), dropped


def sketch(chunk: Any) -> Sketch:
    values = as_column(chunk, "endog")
    keep = complete_rows(values, None, "drop", "endog")
    ascending = np.sort(values if keep is None else values[keep])
    return _regrouped(Sample(ascending), len(values) - len(ascending))


def merge(parts: list[Sketch]) -> Sketch:
    values, counts, binned = (np.concatenate([part[i] for part in parts]) for i in range(3))
    order = np.argsort(values, kind="stable")
    sample = Sample(values[order], counts[order] / counts.sum(), counts[order], binned[order])
    return _regrouped(sample, sum(part.dropped for part in parts))


def _regrouped(sample: Sample, dropped: int) -> Sketch:
    values = sample.values
    if not len(values):
        return Sketch(values, np.empty(0, np.intp), np.empty(0, bool), dropped)
    cuts = np.unique(np.append(sample.quantile(_LEVELS), values[-1]))
    # A value at a cut gets a group of its own, so that common ties stay exact. The rows between
    # two cuts are split in two, since the centre of one group could lie in a gap in the data.
    halves = (cuts[1:] + cuts[:-1]) / 2
    bounds = values.searchsorted(np.append(cuts, halves)), values.searchsorted(cuts[:-1], "right")
    starts = np.unique(np.concatenate(bounds))
    ends = np.append(starts[1:], len(values))
    binned = values[starts] < values[ends - 1]
    if sample.binned is not None:
        binned |= np.logical_or.reduceat(sample.binned, starts)
    counts = ends - starts if sample.counts is None else np.add.reduceat(sample.counts, starts)
    return Sketch(sample.merged(starts).values, counts, binned, dropped)
