"""The summary of a joint fit."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from pyl1kde.presentation.summary import ESTIMATORS, Row
from pyl1kde.presentation.wording import number, rounding, short_name
from pyl1kde.tables import TextSummary

if TYPE_CHECKING:
    from pyl1kde.joint.results import JointResults

_SHAPES = {
    "scaled": "scaled (along the axes)",
    "sphered": "sphered (as the whole sample)",
    "clusters": "adapted to clusters",
}


def summarise(res: "JointResults", names: Sequence[str] | None, title: str | None) -> TextSummary:
    names = res.model.endog_names if names is None else names
    if isinstance(names, str) or len(names) != len(res.bw):
        raise ValueError(f"yname must be a list of {len(res.bw)} names; got {names!r}")
    summary = TextSummary(title or "L1 Kernel Density Estimate", list(_notes(res, names)))
    summary.add_table([("Variables:", ", ".join(names)), *_sample_rows(res, names)])
    summary.add_table([*_map_rows(res, names), *_bandwidth_rows(res)])
    summary.add_table(
        [[name, *_column_cells(res, axis)] for axis, name in enumerate(names)],
        ["Variable", "Least", "Median", "Greatest", "Map", "Bandwidth"],
    )
    summary.add_table(
        [[name, *(f"{x:.3g}" for x in row)] for name, row in zip(names, res.H, strict=True)],
        ["H", *names],
    )
    return summary


def _column_cells(res: "JointResults", axis: int) -> list[str]:
    sample = res.model.samples[axis]
    low, median, high = sample.quantile([0.25, 0.5, 0.75])
    places = (number(x, (high - low) / 50) for x in (sample.values[0], median, sample.values[-1]))
    return [*places, short_name(res.plan.transforms[axis]), number(res.bw[axis])]


def _sample_rows(res: "JointResults", names: Sequence[str]) -> Iterator[Row]:
    model = res.model
    dropped = f" ({model.n_dropped:,} missing dropped)" if model.n_dropped else ""
    yield "No. observations:", f"{model.nobs:,}{dropped}"
    if model.weights is not None:
        yield "Effective size:", f"{res.nobs_effective:,.1f} (weighted)"
    for name, bounds, ties in zip(names, model.bounds, res.plan.ties, strict=True):
        if np.isfinite(bounds).any():
            yield "Declared bounds:", f"{name} from {number(bounds[0])} to {number(bounds[1])}"
        if (recorded := rounding(ties.habits)) and not ties.discrete:
            yield "Rounded:", f"{name} to {recorded}"


def _map_rows(res: "JointResults", names: Sequence[str]) -> Iterator[Row]:
    for name, transform, family in zip(names, res.transform, res.plan.families, strict=True):
        if transform is not None and short_name(transform) != "edge":
            chosen = " (chosen from the data)" if family else ""
            yield "Map:", f"{transform.formula()}, where x is {name}{chosen}"
    yield "Estimator:", ESTIMATORS[res.degree]


def _bandwidth_rows(res: "JointResults") -> Iterator[Row]:
    selection = res.selection
    is_product = res.plan.kernel.base.compact and not res.kernel.startswith("radial")
    yield "Kernel:", f"{res.kernel} (product)" if is_product else res.kernel
    adjusted = "" if res.plan.adjust == 1 else f", times {res.plan.adjust:g}"
    yield "H chosen by:", selection.method + adjusted
    if not len(selection.distances):
        return
    shapes = np.array(selection.shapes)
    yield "Candidates:", f"{len(shapes)}, of {len(set(selection.shapes))} shape(s)"
    best = {name: selection.distances[shapes == name].min() for name in selection.shapes}
    for place, name in enumerate(sorted(best, key=best.__getitem__)):
        label = "Yatracos distance:" if place == 0 else ""
        yield label, f"{best[name]:.3g} at best, {_SHAPES[name]}"
    yield "Sampling noise:", f"{selection.noise:.2g}"
    error = "" if np.isnan(selection.error) else f", with standard error {selection.error:.2g}"
    yield "Integration:", selection.integration + error


def _notes(res: "JointResults", names: Sequence[str]) -> Iterator[str]:
    """Any reason for doubt, then what else the reader should know."""
    selection = res.selection
    yield from selection.notes
    if len(selection.distances) and res.nobs_effective < 10 * 2.5 ** len(names):
        yield (
            f"{res.nobs_effective:.0f} effective observations are few for {len(names)} variables, "
            "so trust no detail."
        )
    if selection.distance > max(4 * selection.noise, 0.08):
        advice = "" if any(res.plan.families) else " Transformations may help."
        yield (
            "The Yatracos distance is well above its noise: no one bandwidth suits all of this "
            f"density, and about {selection.distance:.0%} of the mass may be misplaced.{advice}"
        )
    for name, ties in zip(names, res.plan.ties, strict=True):
        if ties.discrete:
            yield f"{name} is discrete, and is smoothed as if rounded. Try a fit for each value."
        if ties.piles:
            listed = ", ".join(map(number, ties.piles[:5])) + ", ..." * (len(ties.piles) > 5)
            yield f"{name} piles up at {listed}. A joint fit has no atoms, and smooths the piles."
    if any(ties.habits.repeated for ties in res.plan.ties):
        yield "Values are repeated more than rounding explains, so equal rows were counted once."
    if any(res.transform):
        yield "The bandwidths and H are on the mapped scale."
