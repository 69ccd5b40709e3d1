"""Data beyond memory: a Dask collection reduced, in one pass, to a sketch of each group."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple

import numpy as np

from pyl1kde._input.arrays import as_column, taken
from pyl1kde._input.counts import as_counts, rows_dropped
from pyl1kde._input.rows import as_weights, complete_rows, missing_error
from pyl1kde._sample.sketch import Sketch, Sketched, merge
from pyl1kde._typing import Floats, Ints

_MERGED_AT_ONCE = 8
MAX_GROUPS = 10_000


class Reduced(NamedTuple):
    """Some chunks' sketches by group, their rows dropped as missing, and a formula's terms."""

    sketches: dict[Hashable, Sketch]
    dropped: int
    terms: Any = None


def is_chunked(data: object) -> bool:
    """Whether `data` is a Dask collection. Asking does not import Dask."""
    return hasattr(data, "to_delayed")


def read_chunked(
    data: Any, weights: Any, counts: Any, missing: str, joint: bool
) -> tuple[Sketched, int]:
    """Reduce a Dask array or column to a sample, and count the rows dropped as missing."""
    if getattr(data, "shape", ())[1:] == (1,):
        data = getattr(data, "iloc", data)[:, 0]
    if joint or getattr(data, "ndim", None) != 1:
        raise ValueError(
            "endog from Dask must be one column of an array or frame; choose one, or for a joint "
            "fit bring the rows, or a random sample of them, into memory with .compute()"
        )
    found = reduce(_of_columns, chunks_of(data, weights=weights, freq_weights=counts), missing)
    return found.sketches[None].sample, found.dropped


def chunks_of(data: Any, **beside: Any) -> Iterable[tuple[Any, ...]]:
    """Each chunk of `data`, with the same chunk of each Dask column `beside` it.

    None or a column's name stands for itself.
    """
    # Optimising the collections one by one would give each its own reading of a shared source.
    is_alone = not any(map(is_chunked, beside.values()))
    columns = [list(data.to_delayed(optimize_graph=is_alone))]
    for name, column in beside.items():
        if column is None or isinstance(column, str):
            columns.append([column] * len(columns[0]))
        elif is_chunked(column) and column.npartitions == data.npartitions:
            columns.append(list(column.to_delayed(optimize_graph=False)))
        else:
            raise ValueError(
                f"{name} for Dask data must be a Dask column with the same chunks; "
                "use rechunk or repartition, or take both from one frame"
            )
    return zip(*columns, strict=True)


def reduce(
    read: Callable[..., Reduced], chunks: Iterable[tuple[Any, ...]], missing: str
) -> Reduced:
    """Run `read` on every chunk, and merge the results in a tree."""
    from dask.delayed import delayed

    # This checks `missing` before the long pass.
    complete_rows(np.empty(0), None, missing, "endog")
    parts = [delayed(read)(*chunk) for chunk in chunks]
    while len(parts) > 1:
        starts = range(0, len(parts), _MERGED_AT_ONCE)
        parts = [delayed(_merged)(*parts[start : start + _MERGED_AT_ONCE]) for start in starts]
    found: Reduced = parts[0].compute()
    if found.dropped and missing == "raise":
        raise missing_error("endog", found.dropped)
    return found


def sketch_groups(
    x: Floats, weights: Floats | None, counts: Floats | None, rows: dict[Hashable, Ints] | None
) -> Reduced:
    """`rows` has the places of each group's rows, or is None if there are no groups."""
    _check_count(len(rows or ()))
    keep, used = complete_rows(x, weights, "drop", "endog", counts), np.zeros(len(x), bool)
    members: dict[Hashable, Any] = {None: slice(None) if keep is None else keep}
    if rows is not None:
        members = {key: at if keep is None else at[keep[at]] for key, at in rows.items()}
    sketches = {}
    for key, at in members.items():
        sketches[key] = Sketch.of(x[at], taken(weights, at), taken(counts, at), len(members))
        used[at] = True
    return Reduced(sketches, rows_dropped(used, counts))


def _of_columns(chunk: Any, weights: Any, counts: Any) -> Reduced:
    x = as_column(chunk, "endog")
    weights, counts = as_weights(weights, chunk, len(x)), as_counts(counts, chunk, len(x))
    return sketch_groups(x, weights, counts, None)


def _merged(*parts: Reduced) -> Reduced:
    every: set[Any] = {key for part in parts for key in part.sketches}
    _check_count(len(every))
    # A chunk that has every group has them in their order, which for categories is their own.
    fullest = max((list(part.sketches) for part in parts), key=len)
    keys = fullest if len(fullest) == len(every) else sorted(every)
    sketches = {
        key: merge([part.sketches[key] for part in parts if key in part.sketches], len(keys))
        for key in keys
    }
    return Reduced(sketches, sum(part.dropped for part in parts), parts[0].terms)


def _check_count(groups: int) -> None:
    if groups > MAX_GROUPS:
        raise ValueError(
            f"Dask data have over {MAX_GROUPS:,} groups, which is the limit; fit some at a time"
        )
