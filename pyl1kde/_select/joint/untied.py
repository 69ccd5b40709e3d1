"""Rows with ties made to look like draws from a density, so that no bandwidth fits the ties."""

from dataclasses import replace

import numpy as np

from pyl1kde._sample.cloud import Cloud
from pyl1kde._sample.columns import Columns
from pyl1kde._select.joint.averaged import can_split
from pyl1kde._typing import Floats


def untied(data: Columns, degree: int, rng: np.random.Generator) -> tuple[Cloud, Floats]:
    """A mapped stand-in for the rows, and the least bandwidth matrix that hides their rounding."""
    cloud = data.cloud
    if not all(ties.habits.step and not ties.habits.repeated for ties in data.ties):
        cloud = cloud.distinct()
    for axis, ties in enumerate(data.ties):
        if ties.piles:
            rest = ~np.isin(cloud.points[axis], ties.piles)
            if rest.any() and can_split(cloud.subset(rest)):
                cloud = cloud.subset(rest)

    points, least = cloud.points.copy(), np.zeros(cloud.dimension)
    for axis, recording in enumerate(data.recordings):
        if recording.tally is not None:
            # Each row moves to a random place in the interval that its value stands for.
            rows, x = recording.rows, points[axis]
            levels = rng.uniform(rows.share_below(x, "left"), rows.share_below(x, "right"))
            points[axis] = recording.spread.quantile(levels)
            # The estimate uses the rows as recorded, whose steps show more at degree 2.
            wider = 1.4 if degree else 1
            least[axis] = wider * recording.resolution.least_bandwidth(data.transforms[axis], 0)
    return replace(cloud, points=points).mapped(data.transforms), np.diag(least**2)
