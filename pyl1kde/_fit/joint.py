"""One joint fit, from checked data and options: ties, maps, degree, bandwidth matrix, estimate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pyl1kde._estimate.joint.folded import MAX_IMAGES
from pyl1kde._estimate.joint.kernels import JointKernel
from pyl1kde._estimate.joint.mapped import JointEstimate
from pyl1kde._estimate.joint.smoother import Smoother
from pyl1kde._fit.planning import Options, choose_map
from pyl1kde._sample.cloud import Cloud
from pyl1kde._sample.columns import Columns, Ties, read_column
from pyl1kde._sample.data import Data
from pyl1kde._sample.reading import Recording
from pyl1kde._sample.sample import Sample
from pyl1kde._select.bandwidth.selection import MatrixSelection
from pyl1kde._select.joint.averaged import can_split
from pyl1kde._select.maps.edges import kept_within
from pyl1kde._typing import WHOLE_LINE, Floats, Interval
from pyl1kde.transforms import Extended, Identity, Reflected, ShiftedPower, Transform

# Under these powers a density that jumps at its edge rises from 0 without a corner.
_POWERS = (0.0, 0.1, 0.2, 0.25, 0.3, 0.35, 0.4)


@dataclass(frozen=True, eq=False)
class JointPlan:
    """All that a joint fit decided. Each tuple has an entry for each column.

    Attributes
    ----------
    families : tuple of str
        The family from which the data chose the column's map, or "".
    """

    kernel: JointKernel
    transforms: tuple[Transform, ...]
    families: tuple[str, ...]
    degree: int
    selection: MatrixSelection
    adjust: float
    ties: tuple[Ties, ...]
    bounds: tuple[Interval, ...]

    @property
    def bandwidth(self) -> Floats:
        """The kernel's covariance matrix, H."""
        return self.selection.bandwidth * self.adjust**2

    @property
    def smoother(self) -> Smoother:
        return Smoother.mapped(self.transforms, self.bounds, self.kernel, self.degree)

    def points(self, cloud: Cloud) -> Cloud:
        """What the kernel smooths."""
        if len(held_out := self.selection.held_out):
            cloud = cloud.subset(np.delete(np.arange(len(cloud)), held_out))
        return cloud.distinct() if self.degree else cloud

    @np.errstate(all="ignore")
    def apply(self, cloud: Cloud) -> JointEstimate:
        """Estimate the distribution."""
        mapped = self.smoother.estimate(self.points(cloud).mapped(self.transforms), self.bandwidth)
        if mapped.images > MAX_IMAGES:
            raise ValueError(
                f"bw is so wide beside the bounds that each point has {mapped.images:.2g} mirror "
                f"images, and the limit is {MAX_IMAGES:,}; narrow it, or declare fewer bounds"
            )
        return JointEstimate(self.transforms, mapped, np.transpose(self.bounds))


@np.errstate(all="ignore")
def make_joint_plan(
    data: Data, kernel: JointKernel, columns: Sequence[Options], rng: np.random.Generator
) -> JointPlan:
    """Make every choice. The columns' options differ only in their maps and bounds."""
    shared, enough = columns[0], can_split(data.cloud)
    if not enough:
        columns = [
            replace(c, transform=Identity()) if c.transform == "auto" else c for c in columns
        ]
    families = tuple(c.transform if isinstance(c.transform, str) else "" for c in columns)
    read = Columns(data.cloud, *zip(*map(_read, data.names, data.samples, columns), strict=True))

    # A local normal fit would collapse onto the line that a pile or a discrete column makes.
    is_smooth = enough and not any(ties.piles or ties.discrete for ties in read.ties)
    degree = max(shared.degrees) if is_smooth else min(shared.degrees)
    smoother = Smoother.mapped(read.transforms, data.bounds, kernel, degree)
    # A map that the data chose leaves next to no mass near an edge, so folding would only be slow.
    smoother = smoother.unbounded() if all(families) else smoother
    selection = shared.selector.select_matrix(read, smoother, rng)

    widths = shared.adjust * selection.bandwidth.diagonal() ** 0.5
    transforms = tuple(map(_on_its_side, read.transforms, data.samples, columns, widths))
    return JointPlan(
        kernel, transforms, families, degree, selection, shared.adjust, read.ties, data.bounds
    )


def _read(name: str, sample: Sample, options: Options) -> tuple[Ties, Recording, Transform]:
    ties, recording = Ties(), Recording({}, sample)
    try:
        if options.selector.automatic or isinstance(options.transform, str):
            ties, recording = read_column(sample, options.limits(sample))
        return ties, recording, _column_map(recording, ties, options)
    except (TypeError, ValueError) as error:
        raise type(error)(f"column {name!r}: {error}") from None


def _on_its_side(transform: Transform, sample: Sample, options: Options, width: float) -> Transform:
    """The map, with an edge at zero if the column never crosses zero and the estimate might."""
    # A local normal fit can be as wide as the data, so their spread adds to the kernel's.
    spread = np.ptp(transform.forward(sample.quantile([0.16, 0.84]))) / 2
    reach = options.kernel.reach * (float(spread) + width)
    return kept_within(transform, options.side(sample), sample.ends, reach)


def _column_map(data: Recording, ties: Ties, options: Options) -> Transform:
    """Check a given map, or choose the one that the column would get alone, with open edges.

    Reflection at an edge is biased under a tilted kernel, and where the density piles up in a
    corner. So a map stretches the edge instead, and goes on along its tangent beyond the data.
    """

    def alone(transform: Transform | str) -> Transform:
        return choose_map(data, replace(options, transform=transform), WHOLE_LINE)[0]

    if options.transform == "auto" and ties.discrete:
        return Identity()
    transform = alone(options.transform)
    if not (isinstance(options.transform, str) and isinstance(transform, Reflected)):
        return transform
    lower, upper = np.isfinite([transform.lower, transform.upper])
    return alone("probit") if lower and upper else _opened(data, 1 if lower else -1)


def _opened(data: Recording, direction: int) -> Transform:
    """The power of the distance from just beyond one end that makes the sample most symmetric."""
    sample = data.draws
    inward = sample.values[::direction]
    end = float(inward[0])
    levels = np.array([0.005, 0.03, 0.5, 0.97])
    near, *bulk = sample.quantile(levels if direction > 0 else 1 - levels)
    gap = max(
        abs(near - end), abs(inward[3] - end), data.resolution.near(end), 4 * abs(np.spacing(end))
    )
    origin = end - direction * float(gap)

    def skew(transform: Transform) -> float:
        low, middle, high = transform.forward(np.array(bulk))
        return float(abs((high + low - 2 * middle) / (high - low)))

    base = min((ShiftedPower(origin, power, bulk[1] - origin) for power in _POWERS), key=skew)
    return Extended(base, lower=end) if direction > 0 else Extended(base, upper=end)
