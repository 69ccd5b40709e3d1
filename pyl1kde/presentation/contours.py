"""What a plot of a joint fit should show, whoever draws it."""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np

from pyl1kde._typing import Floats, Interval
from pyl1kde.inputs import as_floats, as_share
from pyl1kde.joint.estimate.mapped import JointEstimate
from pyl1kde.joint.fitting import carry_out_joint
from pyl1kde.joint.kernels import get_joint_kernel, is_gaussian
from pyl1kde.presentation.view import curve_points, view

if TYPE_CHECKING:
    from pyl1kde.joint.results import JointResults
    from pyl1kde.results import L1KDEResults

_MOST_POINTS = 2000


@dataclass(frozen=True, eq=False)
class Side:
    """One variable: its limits, its grid lines, its marginal curve and some of its data."""

    limits: Interval
    grid: Floats
    x: Floats
    density: Floats
    points: Floats

    @classmethod
    def of(cls, margin: "L1KDEResults", points: Floats) -> "Side":
        low, high = view(margin)
        limits = low - 0.03 * (high - low), high + 0.03 * (high - low)
        # Lines that are even in length and also in mass resolve narrow peaks.
        grid = np.union1d(np.linspace(*limits, 90), margin.ppf(np.linspace(0.002, 0.998, 90)))
        x = curve_points(margin, limits)
        return cls(
            limits, grid[(grid >= limits[0]) & (grid <= limits[1])], x, margin.pdf(x), points
        )


@dataclass(frozen=True, eq=False)
class Pair:
    """Two variables' density, with a row for each line of `up`, and its contours, lowest first."""

    across: int
    up: int
    heights: Floats
    levels: list[float]


@dataclass(frozen=True, eq=False)
class Contours:
    """Every variable and every pair, with the probabilities that the contours enclose."""

    shares: list[float]
    sides: list[Side]
    pairs: list[Pair]
    opacity: float

    @classmethod
    @np.errstate(all="ignore")
    def of(cls, res: "JointResults", levels: Any) -> "Contours":
        shares = sorted(
            {as_share(p, "levels") for p in as_floats(levels, "levels").ravel().tolist()}
        )
        cloud = res.model.cloud
        rows = np.unique(cloud.pick((np.arange(_MOST_POINTS) + 0.5) / _MOST_POINTS))
        sides = [Side.of(res.marginal(axis), data[rows]) for axis, data in enumerate(cloud.points)]
        whole = res.estimate if len(sides) == 2 else _with_gaussian_kernel(res)

        def pair(across: int, up: int) -> Pair:
            estimate = whole if len(sides) == 2 else whole.marginal([across, up])
            grid = np.array(np.meshgrid(sides[across].grid, sides[up].grid))
            heights = np.exp(estimate.logpdf(grid.reshape(2, -1))).reshape(grid.shape[1:])
            # Flat tops can give two shares one height, and contours must differ.
            cuts = [estimate.hdr_level(p) * (1 + 1e-9 * k) for k, p in enumerate(reversed(shares))]
            return Pair(across, up, heights, cuts)

        pairs = [pair(*axes) for axes in combinations(range(len(sides)), 2)]
        return cls(shares, sides, pairs, min(0.6, 12 / len(rows) ** 0.5))


def _with_gaussian_kernel(res: "JointResults") -> JointEstimate:
    """Only the Gaussian kernel's pairs have a closed form. Another's are close, at the same H."""
    if is_gaussian(res.plan.kernel):
        return res.estimate
    plan = replace(res.plan, kernel=get_joint_kernel("gaussian", len(res.bw)))
    return carry_out_joint(plan, res.model)
