"""Data beyond memory: a Dask collection reduced, in one pass, to a sketch of each group."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from pyl1kde._input.arrays import taken
from pyl1kde._input.circle import Circle
from pyl1kde._input.counts import as_counts, rows_dropped
from pyl1kde._input.rows import as_weights, complete_rows, missing_error
from pyl1kde._input.times import Times
from pyl1kde._input.units import Clock, Units
from pyl1kde._input.variable import read_limits, read_variable
from pyl1kde._sample.sketch import Sketch, merge
from pyl1kde._typing import Floats, Ints

_MERGED_AT_ONCE = 8
MAX_GROUPS = 10_000


class Reading(NamedTuple):
    """A user's options for the variable."""

    bounds: Any
    period: Any
    missing: str


class Reduced(NamedTuple):
    """Some chunks' sketches by group, their rows dropped, and what their numbers mean."""

    sketches: dict[Hashable, Sketch]
    dropped: int
    units: Units
    circle: Circle | None
    terms: Any = None

    def fields(self, group: Hashable, bounds: Any) -> dict[str, Any]:
        """Those of one group's `Data`."""
        limits, sample = read_limits(bounds, self.units, "bounds"), self.sketches[group].sample
        shared = {"units": self.units, "circle": self.circle, "terms": self.terms}
        return shared | {"kept": sample, "bounds": (limits,)}

    def in_units(self, units: Units) -> dict[Hashable, Sketch]:
        """The sketches from another origin. Going by way of the dates keeps ties exact."""
        if not (isinstance(own := self.units, Clock) and isinstance(units, Clock)) or own == units:
            return self.sketches

        def moved(x: Floats) -> Floats:
            return units.measure(Times(own.in_numpy(x), own.kind, "numpy", own.zone), "endog")

        return {
            key: each._replace(values=moved(each.values)) for key, each in self.sketches.items()
        }


def is_chunked(data: object) -> bool:
    """Whether `data` is a Dask collection. Asking does not import Dask."""
    return hasattr(data, "to_delayed")


def read_chunked(data: Any, weights: Any, counts: Any, how: Reading, joint: bool) -> dict[str, Any]:
    """Reduce a Dask array or column to the fields of `Data`."""
    if getattr(data, "shape", ())[1:] == (1,):
        data = getattr(data, "iloc", data)[:, 0]
    if joint or getattr(data, "ndim", None) != 1:
        raise ValueError(
            "endog from Dask must be one column of an array or frame; choose one, or for a joint "
            "fit bring the rows, or a random sample of them, into memory with .compute()"
        )
    chunks = chunks_of(data, weights=weights, freq_weights=counts)
    found = reduce(partial(_of_columns, how), chunks, how.missing)
    return found.fields(None, how.bounds) | {"dropped": found.dropped}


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
    endog: Any,
    weights: Floats | None,
    counts: Floats | None,
    rows: dict[Hashable, Ints] | None,
    how: Reading,
) -> Reduced:
    """`rows` has the places of each group's rows, or is None if there are no groups."""
    x, _, units, circle = read_variable(endog, how.bounds, how.period)
    if x.ndim > 1:
        raise ValueError("endog from Dask cannot be intervals; count them, and use freq_weights")
    _check_count(len(rows or ()))
    keep, used = complete_rows(x, weights, "drop", "endog", counts), np.zeros(len(x), bool)
    members: dict[Hashable, Any] = {None: slice(None) if keep is None else keep}
    if rows is not None:
        members = {key: at if keep is None else at[keep[at]] for key, at in rows.items()}
    sketches = {}
    for key, at in members.items():
        sketches[key] = Sketch.of(x[at], taken(weights, at), taken(counts, at), len(members))
        used[at] = True
    return Reduced(sketches, rows_dropped(used, counts), units, circle)


def _of_columns(how: Reading, chunk: Any, weights: Any, counts: Any) -> Reduced:
    weights, counts = as_weights(weights, chunk, len(chunk)), as_counts(counts, chunk, len(chunk))
    return sketch_groups(chunk, weights, counts, None, how)


def _merged(*parts: Reduced) -> Reduced:
    every: set[Any] = {key for part in parts for key in part.sketches}
    _check_count(len(every))
    # A chunk that has every group has them in their order, which for categories is their own.
    fullest = max((list(part.sketches) for part in parts), key=len)
    keys = fullest if len(fullest) == len(every) else sorted(every)
    # Each chunk of dates has its own origin, which means nothing if it has no rows.
    first = max(parts, key=lambda part: any(len(each.values) for each in part.sketches.values()))
    alike = [part.in_units(first.units) for part in parts]
    sketches = {key: merge([each[key] for each in alike if key in each], len(keys)) for key in keys}
    return first._replace(sketches=sketches, dropped=sum(part.dropped for part in parts))


def _check_count(groups: int) -> None:
    if groups > MAX_GROUPS:
        raise ValueError(
            f"Dask data have over {MAX_GROUPS:,} groups, which is the limit; fit some at a time"
        )
