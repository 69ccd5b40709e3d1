"""Every choice of a joint fit, and the one way from rows to a distribution under those choices."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pyl1kde._estimate.joint.borrowing import borrowed
from pyl1kde._estimate.joint.folded import MAX_IMAGES, Folded
from pyl1kde._estimate.joint.hedged import hedged
from pyl1kde._estimate.joint.kernels import JointKernel
from pyl1kde._estimate.joint.mapped import JointEstimate
from pyl1kde._estimate.joint.smoother import Smoother
from pyl1kde._estimate.joint.strata import Strata, Stratum, key_name
from pyl1kde._fit.column_maps import column_map, on_its_side
from pyl1kde._fit.parts import Layout, Part, pool_key
from pyl1kde._fit.planning import Options
from pyl1kde._sample.cloud import Cloud
from pyl1kde._sample.columns import Columns, Ties, read_column
from pyl1kde._sample.data import Data
from pyl1kde._sample.reading import Recording
from pyl1kde._sample.sample import Sample
from pyl1kde._select.bandwidth.selection import MatrixSelection
from pyl1kde._select.joint.averaged import can_split
from pyl1kde._typing import Floats, Interval, Ints
from pyl1kde.transforms import Transform

# The strata that borrow their shape have about this many components in all.
_BORROWED_COMPONENTS = 50_000


@dataclass(frozen=True, eq=False)
class JointPlan:
    """All that a joint fit decided. Each tuple but `parts` has an entry for each column.

    Attributes
    ----------
    families : tuple of str
        The family from which the data chose the column's map, or "".
    atoms : tuple of tuple of float
        The values that are point masses, ascending.
    parts : tuple of Part
        What is smoothed separately, the heaviest first. With none, one matrix serves all the rows.
    """

    kernel: JointKernel
    transforms: tuple[Transform, ...]
    families: tuple[str, ...]
    degree: int
    selection: MatrixSelection
    adjust: float
    ties: tuple[Ties, ...]
    bounds: tuple[Interval, ...]
    atoms: tuple[tuple[float, ...], ...]
    parts: tuple[Part, ...] = ()

    @property
    def bandwidth(self) -> Floats:
        """The kernel's covariance matrix, H. Where there are parts it is a typical one."""
        return self.selection.bandwidth * self.adjust**2

    @property
    def smoother(self) -> Smoother:
        return Smoother.mapped(self.transforms, self.bounds, self.kernel, self.degree)

    def points(self, cloud: Cloud) -> Cloud:
        """What the kernel smooths."""
        if len(held_out := self.selection.held_out):
            cloud = cloud.subset(np.delete(np.arange(len(cloud)), held_out))
        return cloud.distinct() if self.degree else cloud

    def on_data_scale(self, mapped: Folded, axes: Ints) -> JointEstimate:
        """The distribution of some of the variables, from that of their images."""
        if mapped.images > MAX_IMAGES:
            raise ValueError(
                f"bw is so wide beside the bounds that each point has {mapped.images:.2g} mirror "
                f"images, and the limit is {MAX_IMAGES:,}; narrow it, or declare fewer bounds"
            )
        return JointEstimate(self._maps(axes), mapped, np.transpose(self.bounds)[:, axes])

    @np.errstate(all="ignore")
    def apply(self, cloud: Cloud) -> JointEstimate | Strata:
        """Estimate the distribution."""
        if self.parts or any(self.atoms):
            return hedged(self._in_strata(Layout.of(cloud, self.atoms)), cloud.size).plainest
        mapped = self.smoother.estimate(self.points(cloud).mapped(self.transforms), self.bandwidth)
        return self.on_data_scale(mapped, np.arange(cloud.dimension))

    def _in_strata(self, layout: Layout) -> Strata:
        parts, smoother = {key_name(part.key): part for part in self.parts}, self.smoother
        pools: dict[Part, Folded] = {}

        def smoothed(part: Part, rows: Cloud) -> Folded:
            points = (rows.distinct() if part.degree else rows).mapped(self._maps(part.free))
            own = replace(smoother.only(part.free), degree=part.degree)
            return part.clusters.estimate(points, part.kernels * self.adjust**2, own)

        def estimate(key: Floats, rows: Cloud) -> JointEstimate:
            if not (part := parts.get(key_name(key)) or parts.get(key_name(pool_key(key)))):
                raise ValueError(
                    "transform comes from a fit whose rows lay on other atoms than these do; "
                    "pass tuple(transform) to use its maps alone"
                )
            if not (part.degree and np.isinf(part.key).any()):
                return self.on_data_scale(smoothed(part, rows), part.free)
            if part not in pools:
                pools[part] = smoothed(part, layout.pool(key))
            most = _BORROWED_COMPONENTS // len(layout.strata)
            mapped = borrowed(pools[part], rows.mapped(self._maps(part.free)), most)
            return self.on_data_scale(mapped, part.free)

        return Strata.merging(
            [
                Stratum(
                    key,
                    float(layout.cloud.mass[index].sum()),
                    estimate(key, layout.own(key, index)) if np.isnan(key).any() else None,
                )
                for key, index in layout.strata
            ]
        )

    def _maps(self, axes: Ints) -> tuple[Transform, ...]:
        return tuple(self.transforms[axis] for axis in axes)


@dataclass(frozen=True, eq=False)
class Draft:
    """The columns of `data`, read and mapped, before any matrix is chosen.

    `columns` has each one's options, which differ only in their maps, atoms and bounds.
    """

    data: Data
    kernel: JointKernel
    columns: Sequence[Options]
    families: tuple[str, ...]
    read: Columns

    @classmethod
    def of(
        cls,
        data: Data,
        kernel: JointKernel,
        columns: Sequence[Options],
        readings: Sequence[tuple[Ties, Recording]],
    ) -> "Draft":
        families = tuple(c.transform if isinstance(c.transform, str) else "" for c in columns)
        ties, recordings = zip(*readings, strict=True)
        maps = tuple(map(column_map, data.names, recordings, ties, columns))
        return cls(data, kernel, columns, families, Columns(data.cloud, ties, recordings, maps))

    def smoother(self, rows: Columns) -> Smoother:
        """How to smooth `rows` while choosing. They may be those of one stratum."""
        # A local normal fit would collapse onto the line that a pile or a discrete column makes.
        is_smooth = can_split(rows.cloud) and not any(t.piles or t.discrete for t in rows.ties)
        degree = (max if is_smooth else min)(self.columns[0].degrees)
        smoother = Smoother.mapped(self.read.transforms, self.data.bounds, self.kernel, degree)
        # A map that the data chose leaves next to no mass near an edge, so folding would be slow.
        return smoother.unbounded() if all(self.families) else smoother

    def plan(
        self, degree: int, selection: MatrixSelection, parts: Sequence[Part] = ()
    ) -> JointPlan:
        read, adjust = self.read, self.columns[0].adjust
        variances = selection.bandwidth.diagonal().copy()
        for part in parts:
            widest = part.kernels.diagonal(axis1=1, axis2=2).max(axis=0)
            variances[part.free] = np.maximum(variances[part.free], widest)
        rows = [recording.rows for recording in read.recordings]
        maps = map(on_its_side, read.transforms, rows, self.columns, adjust * variances**0.5)
        return JointPlan(
            kernel=self.kernel,
            transforms=tuple(maps),
            families=self.families,
            degree=degree,
            selection=selection,
            adjust=adjust,
            ties=read.ties,
            bounds=self.data.bounds,
            atoms=tuple(tuple(recording.atoms) for recording in read.recordings),
            parts=tuple(parts),
        )


def smoothed_whole(sample: Sample, options: Options) -> tuple[Ties, Recording]:
    """A column's reading when it may have no atoms."""
    if options.selector.automatic or isinstance(options.transform, str):
        return read_column(sample, options.limits(sample))
    return Ties(), Recording({}, sample)


@np.errstate(all="ignore")
def make_joint_plan(
    data: Data, kernel: JointKernel, columns: Sequence[Options], rng: np.random.Generator
) -> JointPlan:
    """The plan with one matrix and no atoms."""
    draft = Draft.of(data, kernel, columns, list(map(smoothed_whole, data.samples, columns)))
    smoother = draft.smoother(draft.read)
    return draft.plan(smoother.degree, columns[0].selector.select_matrix(draft.read, smoother, rng))
