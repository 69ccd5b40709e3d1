"""A formula on a Dask frame, evaluated on each partition in one pass."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from pyl1kde._input.formulas import evaluate, names_used
from pyl1kde._input.variable import read_limits
from pyl1kde._sample.chunks import Reading, Reduced, chunks_of, reduce, sketch_groups
from pyl1kde._sample.data import Data
from pyl1kde._sample.groups import Groups, rows_by_group


def read_partitions(
    formula: str,
    data: Any,
    beside: Mapping[str, Any],
    how: Reading,
    context: Mapping[str, Any],
) -> Data | Groups:
    """`beside` has the subset, the weights and the freq_weights."""
    variables, by, names = names_used(formula)
    if len(variables) > 1:
        raise ValueError(
            f"a formula on Dask data must name one variable; got {variables}. For a joint fit, "
            "bring the rows, or a random sample of them, into memory with .compute()"
        )
    given = [each for each in beside.values() if isinstance(each, str)]
    # Only the columns and the caller's names that are used travel to the workers.
    if all(each is None or isinstance(each, str) for each in beside.values()):
        data = data[
            [name for name in data.columns if name in names or name in given] or data.columns
        ]
    scope = {name: context[name] for name in names - set(data.columns) if name in context}
    read = partial(_of_partition, formula, scope, how)
    found, name = reduce(read, chunks_of(data, **beside), how.missing), variables[0]
    if not by:
        return Data((name,), dropped=found.dropped, **found.fields(None, how.bounds)).checked()
    limits = read_limits(how.bounds, found.units, "bounds")
    groups = Groups({}, {}, name, ", ".join(by), found.dropped, limits, found.units, found.circle)
    for key in found.sketches:
        try:
            groups.members[key] = Data((name,), **found.fields(key, how.bounds)).checked()
        except ValueError as error:
            groups.failures[key] = str(error)
    return groups


def _of_partition(
    formula: str,
    scope: Mapping[str, Any],
    how: Reading,
    part: Any,
    subset: Any,
    weights: Any,
    counts: Any,
) -> Reduced:
    def last_rows(count: int, among: int) -> list[str]:
        found = evaluate(formula, part.iloc[-among:], None, None, None, scope)
        return _texts([found.endog, found.groups], count)

    if any(last_rows(count, count) != last_rows(count, 16 * count) for count in (2, 256)):
        raise ValueError(
            f"formula {formula!r} has a term that depends on other rows, and Dask data are read in "
            "parts; compute that column in the frame first"
        )
    terms, endog, groups, weights, counts = evaluate(formula, part, subset, weights, counts, scope)
    rows = None if groups is None else rows_by_group(groups)
    return sketch_groups(endog, weights, counts, rows, how)._replace(terms=terms)


def _texts(frames: list[Any], count: int) -> list[str]:
    """The values in the last rows, to fewer digits than round-off could change."""
    ends = (each.iloc[-count:].to_numpy(object).ravel() for each in frames if each is not None)
    return [f"{v:.10g}" if isinstance(v, float) else str(v) for values in ends for v in values]
