"""The plain estimate under a kernel of compact support, as a direct sum over near points."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pyl1kde._estimate.joint.blocks import near_blocks
from pyl1kde._estimate.joint.kernels import JointKernel
from pyl1kde._estimate.joint.matrices import Frame
from pyl1kde._sample.cloud import pick
from pyl1kde._typing import Floats, Ints, Mask

_PAIRS = 2**14


@dataclass(frozen=True, eq=False)
class CompactSum:
    """A copy of `kernel` at each column of `means`, in the coordinates of `frame`."""

    frame: Frame
    mass: Floats
    means: Floats
    kernel: JointKernel

    @property
    def uniforms(self) -> int:
        return self.kernel.uniforms + 1

    @cached_property
    def extent(self) -> Floats:
        """Bounds on each variable, outside which there is no mass."""
        means = self.frame.leave(self.means)
        reach = self.kernel.half_width * np.abs(self.frame.root).sum(axis=1)
        return np.array([means.min(axis=1) - reach, means.max(axis=1) + reach])

    def draw(self, levels: Floats) -> Floats:
        centres = self.means[:, pick(self.mass, levels[0])]
        return self.frame.leave(centres + self.kernel.draw(levels[1:]))

    def logpdf(self, points: Floats) -> Floats:
        inside, sums = self.frame.enter(points), np.zeros(points.shape[1])
        for index, near in near_blocks(inside, len(self.mass), self._reaching, _PAIRS):
            offsets = (
                inside.take(index, axis=1)[:, :, None] - self.means.take(near, axis=1)[:, None]
            )
            sums[index] = self.kernel.pdf(offsets) @ self.mass[near]
        return np.asarray(np.log(sums) - self.frame.log_volume)

    def _reaching(self, near: Ints, centre: Floats, halves: Floats) -> Mask:
        offsets = np.abs(self.means.take(near, axis=1) - centre[:, None])
        # The allowance covers round-off in the centre of a very wide box.
        reach = halves * (1 + 1e-12) + self.kernel.half_width
        return np.asarray((offsets <= reach[:, None]).all(axis=0))
