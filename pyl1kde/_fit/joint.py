"""One joint fit, from checked data and options: ties, maps, degree, bandwidth matrix, estimate."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pyl1kde._estimate.joint.folded import MAX_IMAGES
from pyl1kde._estimate.joint.kernels import JointKernel
from pyl1kde._estimate.joint.mapped import JointEstimate, forward
from pyl1kde._estimate.joint.smoother import Smoother
from pyl1kde._estimate.mapped import mapped_smoother
from pyl1kde._fit.fitting import Options
from pyl1kde._fit.margins import ColumnTies, read_column, settle_map
from pyl1kde._sample.cloud import Cloud
from pyl1kde._sample.reading import Recording
from pyl1kde._select.bandwidth.paper import MinimumDistance
from pyl1kde._select.joint import averaged, paper
from pyl1kde._select.joint.selection import MatrixSelection
from pyl1kde._select.maps.edges import kept_within
from pyl1kde._typing import Floats, Ints
from pyl1kde.joint.data import JointData, naming
from pyl1kde.transforms import Identity, Transform

JointBandwidth = Floats | str | MinimumDistance | Callable[[Floats], Floats]


@dataclass(frozen=True)
class JointOptions:
    """What to fit. `columns` holds the maps or families; several `degrees` leave a choice."""

    bw: JointBandwidth
    kernel: JointKernel
    columns: tuple[Options, ...]
    degrees: tuple[int, ...]
    adjust: float


@dataclass(frozen=True, eq=False)
class JointPlan:
    """All that a fit decided. With the data, it determines the estimate.

    Attributes
    ----------
    families : tuple of str
        For each column, the family from which the data chose its map, or "".
    held_out : ndarray
        The rows of the cloud that the estimate leaves out, as the paper's rule does.
    """

    kernel: JointKernel
    transforms: tuple[Transform, ...]
    families: tuple[str, ...]
    degree: int
    selection: MatrixSelection
    adjust: float
    ties: tuple[ColumnTies, ...]
    held_out: Ints

    @property
    def matrix(self) -> Floats:
        return self.selection.matrix * self.adjust**2


def smoother_for(
    kernel: JointKernel, degree: int, transforms: Sequence[Transform], bounds: Floats
) -> Smoother:
    """The smoother on the mapped scale, which ends where the maps or the bounds do."""
    edges = [
        mapped_smoother(transform, (low, high), kernel.base, degree).edges
        for transform, (low, high) in zip(transforms, bounds, strict=True)
    ]
    return Smoother(kernel, degree, np.array(edges).T)


@np.errstate(all="ignore")
def make_joint_plan(data: JointData, options: JointOptions, rng: np.random.Generator) -> JointPlan:
    """Make every choice."""
    is_default = isinstance(options.bw, str) and options.bw == "yatracos"
    enough = averaged.can_split(data.cloud)
    ties, recordings, transforms, families = [], [], [], []
    for name, sample, column in zip(data.endog_names, data.samples, options.columns, strict=True):
        if column.transform == "auto" and not enough:
            column = replace(column, transform=Identity())
        families.append(column.transform if isinstance(column.transform, str) else "")
        reading, recording = ColumnTies(), Recording({}, sample)
        with naming(name):
            if is_default or families[-1]:
                reading, recording = read_column(sample, column.limits(sample))
            transforms.append(settle_map(recording, reading, column))
        recordings.append(recording)
        ties.append(reading)

    # A local model would collapse onto the line that a pile or a discrete column makes.
    is_smooth = enough and not any(reading.piles or reading.discrete for reading in ties)
    degree = max(options.degrees) if is_smooth else min(options.degrees)
    smoother = smoother_for(options.kernel, degree, transforms, data.bounds)
    held_out: Ints = np.empty(0, np.intp)
    if is_default:
        cloud, least = _untied(data, transforms, ties, recordings, smoother, rng)
        # Where the data chose every map, next to no mass lies near an edge.
        selection = averaged.select(
            cloud, smoother.unbounded() if all(families) else smoother, least, rng
        )
    else:
        selection, held_out = _other_rule(_mapped(data.cloud, transforms), options, rng)
    for axis, (sample, column) in enumerate(zip(data.samples, options.columns, strict=True)):
        # A local normal fit can be as wide as the data.
        spread = np.ptp(transforms[axis].forward(sample.quantile([0.16, 0.84]))) / 2
        reach = options.kernel.base.reach * (
            spread + options.adjust * selection.matrix[axis, axis] ** 0.5
        )
        transforms[axis] = kept_within(transforms[axis], column.side(sample), sample.ends, reach)
    return JointPlan(
        options.kernel,
        tuple(transforms),
        tuple(families),
        degree,
        selection,
        options.adjust,
        tuple(ties),
        held_out,
    )


@np.errstate(all="ignore")
def carry_out_joint(plan: JointPlan, data: JointData) -> JointEstimate:
    """Estimate the distribution."""
    cloud = used_rows(plan, data)
    if plan.degree:
        cloud = _distinct(cloud)
    smoother = smoother_for(plan.kernel, plan.degree, plan.transforms, data.bounds)
    mapped = smoother.estimate(_mapped(cloud, plan.transforms), plan.matrix)
    if mapped.images > MAX_IMAGES:
        raise ValueError(
            f"bw is so wide beside the bounds that each point has {mapped.images:.2g} mirror "
            f"images, and the limit is {MAX_IMAGES:,}; narrow it, or declare fewer bounds"
        )
    return JointEstimate(plan.transforms, mapped, data.bounds.T)


def used_rows(plan: JointPlan, data: JointData) -> Cloud:
    """The rows from which the estimate is made."""
    if not len(plan.held_out):
        return data.cloud
    return data.cloud.subset(np.delete(np.arange(data.nobs), plan.held_out))


def _mapped(cloud: Cloud, transforms: Sequence[Transform]) -> Cloud:
    return replace(cloud, points=forward(transforms, cloud.points))


def _distinct(cloud: Cloud) -> Cloud:
    """Count each run of equal rows as one observation, with the mass of them all."""
    is_new = (cloud.points[:, 1:] != cloud.points[:, :-1]).any(axis=0)
    if is_new.all():
        return cloud
    starts = np.flatnonzero(np.append(True, is_new))
    return Cloud.of(cloud.points.take(starts, axis=1), np.add.reduceat(cloud.mass, starts))


def _untied(
    data: JointData,
    transforms: Sequence[Transform],
    ties: Sequence[ColumnTies],
    recordings: Sequence[Recording],
    smoother: Smoother,
    rng: np.random.Generator,
) -> tuple[Cloud, Floats]:
    """A mapped stand-in for the data that has a density, and the least bandwidth to hide combs."""
    cloud = data.cloud
    if not all(reading.habits.step and not reading.habits.repeated for reading in ties):
        cloud = _distinct(cloud)
    for axis, reading in enumerate(ties):
        if reading.piles:
            rest = ~np.isin(cloud.points[axis], reading.piles)
            if rest.any() and averaged.can_split(cloud.subset(rest)):
                cloud = cloud.subset(rest)

    points, least = cloud.points.copy(), np.zeros(cloud.dimension)
    for axis, (transform, recording) in enumerate(zip(transforms, recordings, strict=True)):
        if recording.tally is not None:
            # Each row takes a random place among the spread points that its value's rows fill.
            rows, x = recording.rows, points[axis]
            levels = rng.uniform(rows.share_below(x, "left"), rows.share_below(x, "right"))
            points[axis] = recording.spread.quantile(levels)
            # The estimate uses the rows as recorded, and a local fit follows them closely.
            closer = 1.4 if smoother.degree else 1
            least[axis] = closer * recording.resolution.least_bandwidth(transform, 0)
    return replace(cloud, points=forward(transforms, points)), np.diag(least**2)


def _other_rule(
    cloud: Cloud, options: JointOptions, rng: np.random.Generator
) -> tuple[MatrixSelection, Ints]:
    bw, none = options.bw, np.empty(0, np.intp)
    if isinstance(bw, np.ndarray):
        return MatrixSelection(bw, "given"), none
    if isinstance(bw, str):
        return MatrixSelection(averaged.normal_reference(cloud), "normal scale rule (Hns)"), none
    if isinstance(bw, MinimumDistance):
        return paper.select(bw, cloud, options.kernel, rng)
    return MatrixSelection(bw(cloud.points.T.copy()), "a given function"), none
