"""The summary of a joint fit, with its notes."""

from collections.abc import Iterator, Sequence

import numpy as np

from pyl1kde._estimate.joint.kernels import Product
from pyl1kde._fit.joint import JointPlan
from pyl1kde._infer.joint_fit import JointFit
from pyl1kde._report.notes import is_well_above_noise
from pyl1kde._report.rows import CHOSEN, ESTIMATORS, Row, method, place, size_rows
from pyl1kde._report.tables import TextSummary
from pyl1kde._report.wording import number, rounding, short_name
from pyl1kde._sample.sample import Sample
from pyl1kde.transforms import Identity
from pyl1kde.transforms.base import family_of

_SHAPES = {
    "scaled": "scaled (along the axes)",
    "sphered": "sphered (as the whole sample)",
    "clusters": "adapted to clusters",
}


def of_joint(fit: JointFit, names: Sequence[str], title: str) -> TextSummary:
    data, plan, matrix = fit.data, fit.plan, fit.plan.bandwidth
    summary = TextSummary(title, list(_notes(fit, names)))
    summary.add_table(
        [("Variables:", ", ".join(names)), *size_rows(data), *_column_rows(plan, names)]
    )
    summary.add_table([*_joint_map_rows(plan, names), *_matrix_rows(plan)])
    columns = zip(names, data.samples, plan.transforms, matrix.diagonal() ** 0.5, strict=True)
    summary.add_table(
        [[name, *_places(sample), short_name(to), number(bw)] for name, sample, to, bw in columns],
        ["Variable", "Least", "Median", "Greatest", "Map", "Bandwidth"],
    )
    summary.add_table(
        [[name, *(f"{x:.3g}" for x in row)] for name, row in zip(names, matrix, strict=True)],
        ["H", *names],
    )
    return summary


def _places(sample: Sample) -> Iterator[str]:
    low, high = sample.ends
    return (place(sample, x) for x in (low, float(sample.quantile(0.5)), high))


def _column_rows(plan: JointPlan, names: Sequence[str]) -> Iterator[Row]:
    for name, bounds, ties in zip(names, plan.bounds, plan.ties, strict=True):
        if np.isfinite(bounds).any():
            yield "Declared bounds:", f"{name} from {number(bounds[0])} to {number(bounds[1])}"
        if (recorded := rounding(ties.habits)) and not ties.discrete:
            yield "Rounded:", f"{name} to {recorded}"


def _joint_map_rows(plan: JointPlan, names: Sequence[str]) -> Iterator[Row]:
    for name, transform, family in zip(names, plan.transforms, plan.families, strict=True):
        if family_of(transform) != Identity():
            yield "Map:", f"{transform.formula()}, where x is {name}" + CHOSEN * bool(family)
    yield "Estimator:", ESTIMATORS[plan.degree]


def _matrix_rows(plan: JointPlan) -> Iterator[Row]:
    selection, kernel = plan.selection, plan.kernel
    yield (
        "Kernel:",
        kernel.name + " (product)" * (isinstance(kernel, Product) and kernel.base.compact),
    )
    yield "H chosen by:", method(plan)
    if not len(selection.distances):
        return
    shapes = np.array(selection.shapes)
    yield "Candidates:", f"{len(shapes)}, of {len(set(selection.shapes))} shape(s)"
    best = {name: selection.distances[shapes == name].min() for name in selection.shapes}
    for rank, name in enumerate(sorted(best, key=best.__getitem__)):
        label = "Yatracos distance:" if rank == 0 else ""
        yield label, f"{best[name]:.3g} at best, {_SHAPES[name]}"
    yield "Sampling noise:", f"{selection.noise:.2g}"
    error = "" if np.isnan(selection.error) else f", with standard error {selection.error:.2g}"
    yield "Integration:", selection.integration + error


def _notes(fit: JointFit, names: Sequence[str]) -> Iterator[str]:
    selection, size = fit.plan.selection, fit.data.size
    yield from selection.notes
    if len(selection.distances) and size < 10 * 2.5 ** len(names):
        yield (
            f"{size:.0f} effective observations are few for {len(names)} variables, "
            "so trust no detail."
        )
    if is_well_above_noise(selection):
        advice = "" if any(fit.plan.families) else " Transformations may help."
        yield (
            "The Yatracos distance is well above its noise: no one bandwidth suits all of this "
            f"density, and about {selection.distance:.0%} of the mass may be misplaced.{advice}"
        )
    for name, ties in zip(names, fit.plan.ties, strict=True):
        if ties.discrete:
            yield f"{name} is discrete, and is smoothed as if rounded. Try a fit for each value."
        if ties.piles:
            listed = ", ".join(map(number, ties.piles[:5])) + ", ..." * (len(ties.piles) > 5)
            yield f"{name} piles up at {listed}. A joint fit has no atoms, and smooths the piles."
    if any(ties.habits.repeated for ties in fit.plan.ties):
        yield "Values are repeated more than rounding explains, so equal rows were counted once."
    if any(each != Identity() for each in fit.plan.transforms):
        yield "The bandwidths and H are on the mapped scale."
