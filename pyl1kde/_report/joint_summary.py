"""The summary of a joint fit, with its notes."""

from collections.abc import Iterator, Sequence

import numpy as np

from pyl1kde._estimate.joint.kernels import Product
from pyl1kde._estimate.joint.strata import key_name
from pyl1kde._fit.joint import JointPlan
from pyl1kde._fit.parts import Part, pool_key
from pyl1kde._infer.joint_fit import JointFit
from pyl1kde._report.conditional_summary import atoms_in_words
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
        [("Variables:", ", ".join(names)), *size_rows(data), *_column_rows(fit, names)]
    )
    if matrix.any():
        summary.add_table([*_joint_map_rows(plan, names), *_matrix_rows(plan)])
    columns = zip(names, data.samples, plan.transforms, matrix.diagonal() ** 0.5, strict=True)
    summary.add_table(
        [[name, *_places(sample), short_name(to), number(bw)] for name, sample, to, bw in columns],
        ["Variable", "Least", "Median", "Greatest", "Map", "Bandwidth"],
    )
    if plan.parts:
        rows = [row for part in plan.parts for row in _part_rows(fit, part, names)]
        summary.add_table(rows, ["Part", "Mass", "Centre", "Bandwidths"])
    elif matrix.any():
        summary.add_table(
            [[name, *(f"{x:.3g}" for x in row)] for name, row in zip(names, matrix, strict=True)],
            ["H", *names],
        )
    return summary


def _part_rows(fit: JointFit, part: Part, names: Sequence[str]) -> Iterator[list[str]]:
    """A row for the part, and one for each of its clusters, over its free variables."""
    plan, keys, free = fit.plan, fit.strata.keys, part.free
    own = {key_name(each.key) for each in plan.parts}
    serving = [key if key_name(key) in own else pool_key(key) for key in keys]
    served = [key_name(key) == key_name(part.key) for key in serving]
    share, clusters = float(fit.strata.shares[served].sum()), part.clusters
    fixed = [f"{n} = {x:.10g}" for n, x in zip(names, part.key, strict=True) if np.isfinite(x)]
    label = ", ".join(fixed) or "on no atom"
    if np.isinf(part.key).any():
        label = f"{sum(served):,} thin, in {', '.join(names[axis] for axis in free)}"
    widths = plan.adjust * part.kernels.diagonal(axis1=1, axis2=2) ** 0.5
    listed = [", ".join(f"{width:.3g}" for width in each) for each in widths]
    if any(plan.atoms):
        yield [label, f"{share:.1%}", "", listed[0] if len(clusters) == 1 else ""]
    if len(clusters) > 1:
        for rank, k in enumerate(np.argsort(-clusters.weights)):
            means = zip(free, clusters.means[k, :, None], strict=True)
            centre = (
                place(fit.data.samples[a], plan.transforms[a].inverse(y)[0]) for a, y in means
            )
            mass = f"{share * clusters.weights[k]:.1%}"
            yield [f"cluster {rank + 1}", mass, ", ".join(centre), listed[k]]


def _places(sample: Sample) -> Iterator[str]:
    low, high = sample.ends
    return (place(sample, x) for x in (low, float(sample.quantile(0.5)), high))


def _column_rows(fit: JointFit, names: Sequence[str]) -> Iterator[Row]:
    plan = fit.plan
    columns = zip(names, plan.bounds, plan.ties, fit.strata.atoms, plan.bandwidth, strict=True)
    for name, bounds, ties, atoms, row in columns:
        if atoms:
            yield "Atoms:" if row.any() else "Discrete:", f"{name} at {atoms_in_words(atoms)}"
        if np.isfinite(bounds).any():
            yield "Declared bounds:", f"{name} from {number(bounds[0])} to {number(bounds[1])}"
        if (recorded := rounding(ties.habits)) and not ties.discrete:
            yield "Rounded:", f"{name} to {recorded}"


def _joint_map_rows(plan: JointPlan, names: Sequence[str]) -> Iterator[Row]:
    for name, transform, family in zip(names, plan.transforms, plan.families, strict=True):
        if family_of(transform) != Identity():
            yield "Map:", f"{transform.formula()}, where x is {name}" + CHOSEN * bool(family)
    yield "Estimator:", ESTIMATORS[plan.degree]
    if (count := sum(len(part.clusters) for part in plan.parts if len(part.clusters) > 1)) > 0:
        yield "Adapted to:", f"{count} clusters, smoothed separately"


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
            yield f"{name} piles up at {listed}. This fit smooths the piles."
    if any(fit.plan.atoms):
        yield "A row's density is the probability of its atoms times the density of the rest."
    if any(part.degree and np.isinf(part.key).any() for part in fit.plan.parts):
        yield "Thin combinations of atoms borrow their shape from all the rows."
    if any(len(part.clusters) > 1 for part in fit.plan.parts):
        yield "Clusters serve the smoothing. They need not be modes, or real groups."
    if any(ties.habits.repeated for ties in fit.plan.ties):
        yield "Values are repeated more than rounding explains, so equal rows were counted once."
    if any(family_of(each) != Identity() for each in fit.plan.transforms):
        yield "The bandwidths and H are on the mapped scale."
