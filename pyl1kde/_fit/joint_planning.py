"""From a table to its plan: set the atoms aside, and give each stratum its matrix or clusters."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pyl1kde._estimate.joint.clusters import Clusters
from pyl1kde._estimate.joint.kernels import JointKernel
from pyl1kde._estimate.joint.matrices import geometric_mean
from pyl1kde._estimate.joint.smoother import Smoother
from pyl1kde._estimate.joint.strata import count_keys, key_name
from pyl1kde._fit.joint import Draft, JointPlan, smoothed_whole
from pyl1kde._fit.parts import Layout, Part, pool_key
from pyl1kde._fit.planning import Options
from pyl1kde._fit.replay import Replay
from pyl1kde._sample.cloud import Cloud, collinear_columns
from pyl1kde._sample.columns import Columns, Ties
from pyl1kde._sample.data import Data
from pyl1kde._sample.reading import Recording, read
from pyl1kde._sample.sample import Sample
from pyl1kde._select.bandwidth.selection import MatrixSelection
from pyl1kde._select.joint.averaged import can_split, normal_reference
from pyl1kde._select.joint.rival import Maps, best_rival
from pyl1kde._typing import Floats
from pyl1kde.transforms import Identity

MOST_STRATA = 2000
# So many of the heaviest strata are planned on their own, if they have this many observations for
# each free variable. The rest borrow their shape.
_MOST_ALONE, _FEWEST_ALONE = 8, 30


class _Planned(NamedTuple):
    part: Part
    selection: MatrixSelection
    maps: Maps


@np.errstate(all="ignore")
def plan_joint(
    data: Data, kernel: JointKernel, columns: Sequence[Options], rng: np.random.Generator
) -> JointPlan:
    """Make every choice."""
    if isinstance(selector := columns[0].selector, Replay):
        return selector.plan_for(data, columns)
    draft = Draft.of(data, kernel, columns, _readings(data, columns))
    atoms = [list(recording.atoms) for recording in draft.read.recordings]
    if any(atoms):
        planned = list(_in_strata(draft, Layout.of(data.cloud, atoms), rng))
        method = f"{planned[0].selection.method}, in each part" if planned else "none is needed"
    else:
        planned = [_planned(draft, np.full(len(columns), np.nan), data.cloud, rng)]
        ((part, selection, maps),) = planned
        if len(part.clusters) == 1:
            return draft.plan(part.degree, selection)
        draft = replace(draft, read=draft.read._replace(transforms=maps))
        method = "the log score of held-out rows, in each cluster"
    parts = [each.part for each in planned]
    notes = tuple(dict.fromkeys(note for each in planned for note in each.selection.notes))
    selection = MatrixSelection(_typical(parts, len(columns)), method, notes=notes)
    return draft.plan(max((part.degree for part in parts), default=0), selection, parts)


def _readings(data: Data, columns: Sequence[Options]) -> list[tuple[Ties, Recording]]:
    """Each column as it would be read alone, unless its atoms would make too many strata."""
    readings = list(map(_reading, data.samples, columns))
    while sum(len(r.atoms) for _, r in readings) > 1:
        atoms = [list(recording.atoms) for _, recording in readings]
        if (count := count_keys(data.cloud.points, atoms)) <= MOST_STRATA:
            break
        found = [len(each) * (c.atoms == "auto") for each, c in zip(atoms, columns, strict=True)]
        if not any(found):
            raise ValueError(
                f"atoms part the rows into {count:,} combinations, and the limit is "
                f"{MOST_STRATA:,}; name fewer"
            )
        axis = int(np.argmax(found))
        readings[axis] = smoothed_whole(data.samples[axis], columns[axis])
    return readings


def _reading(sample: Sample, options: Options) -> tuple[Ties, Recording]:
    if not options.atoms:
        return smoothed_whole(sample, options)
    recording = read(sample, options.atoms, options.limits(sample))
    return Ties(recording.habits), recording


def _in_strata(draft: Draft, layout: Layout, rng: np.random.Generator) -> Iterator[_Planned]:
    """A part for each large stratum, and a pool for each set of free variables in the others."""
    smoothed = [(key, index) for key, index in layout.strata if np.isnan(key).any()]
    # The rounding keeps round-off from deciding between strata of one size.
    smoothed.sort(key=lambda each: -layout.cloud.mass[each[1]].sum().round(12))
    pooled = set()
    for rank, (key, index) in enumerate(smoothed):
        rows = layout.own(key, index)
        is_large = rank < _MOST_ALONE and round(rows.size, 6) >= _FEWEST_ALONE * rows.dimension
        if is_large and _has_volume(rows):
            yield _planned(draft, key, rows, rng)
        elif (name := key_name(pool_key(key))) not in pooled:
            pooled.add(name)
            rows = layout.pool(key)
            if can_split(rows) and _has_volume(rows):
                yield _planned(draft, pool_key(key), rows, rng)
            else:
                yield _by_column(draft, pool_key(key))


def _has_volume(rows: Cloud) -> bool:
    """Whether the rows fill their space. In one stratum, columns can be constant or collinear."""
    samples = [Sample.from_data(x) for x in rows.points]
    varies = all(np.ptp(each.quantile([0.1, 0.9])) for each in samples)
    return varies and not len(collinear_columns(rows, samples))


def _planned(draft: Draft, key: Floats, cloud: Cloud, rng: np.random.Generator) -> _Planned:
    """The matrix for these rows of the free variables, or the clusters that do better."""
    free, shared = np.flatnonzero(np.isnan(key)), draft.columns[0]
    rows = draft.read.only(free, cloud)
    smoother = draft.smoother(rows).only(free)
    selection = shared.selector.select_matrix(rows, smoother, rng)
    if smoother.degree and len(shared.degrees) > 1 and len(selection.distances):
        smoothers = _scales(draft, rows, replace(smoother, rough=True))
        if rival := best_rival(rows, selection.bandwidth, smoothers, rng):
            part = Part(key, smoother.degree, rival.clusters, rival.kernels)
            return _Planned(part, replace(selection, notes=()), rival.maps)
    part = Part(key, smoother.degree, Clusters.one(len(free)), selection.bandwidth[None])
    return _Planned(part, selection, rows.transforms)


def _scales(draft: Draft, rows: Columns, smoother: Smoother) -> dict[Maps, Smoother]:
    """A map that suits a whole column can bend its clusters, so they may do better without it.

    Strata share their maps, and have no such choice.
    """
    if any(recording.atoms for recording in draft.read.recordings):
        return {rows.transforms: smoother}
    pairs = zip(rows.transforms, draft.families, strict=True)
    bare = tuple(Identity() if family == "auto" else each for each, family in pairs)
    edges = Smoother.mapped(bare, draft.data.bounds, draft.kernel, smoother.degree).edges
    return {rows.transforms: smoother} | (
        {} if bare == rows.transforms else {bare: replace(smoother, edges=edges)}
    )


def _by_column(draft: Draft, key: Floats) -> _Planned:
    """For rows that show no shape together, the normal reference of each whole column."""
    free = np.flatnonzero(np.isnan(key))
    rows = draft.read.only(free, draft.read.cloud)
    clouds = (Cloud.of(each.rows.values[None], each.rows.weights) for each in rows.recordings)
    pairs = zip(clouds, rows.transforms, strict=True)
    matrix = np.diag([normal_reference(cloud.mapped([to])).item() for cloud, to in pairs])
    part = Part(key, 0, Clusters.one(len(free)), matrix[None])
    return _Planned(part, MatrixSelection(matrix, "normal reference rule"), rows.transforms)


def _typical(parts: Sequence[Part], dimension: int) -> Floats:
    """The mean kernel of the heaviest part in which a variable is free; 0 if it is discrete."""
    matrix = np.zeros((dimension, dimension))
    for part in sorted(parts, key=lambda part: -len(part.free)):
        new = matrix.diagonal()[part.free] == 0
        mean = geometric_mean(part.kernels, part.clusters.weights)
        matrix[np.ix_(part.free[new], part.free[new])] = mean[np.ix_(new, new)]
    return matrix
