"""Devroye and Lugosi's criterion for bandwidth matrices."""

from collections.abc import Iterator, Sequence

import numpy as np

from pyl1kde._estimate.joint.folded import Folded
from pyl1kde._estimate.joint.kernels import JointKernel, is_gaussian
from pyl1kde._estimate.joint.smoother import Smoother, no_edges
from pyl1kde._estimate.kernels import Cutoff
from pyl1kde._sample.cloud import Cloud
from pyl1kde._select.bandwidth import criterion
from pyl1kde._select.joint.cells import plane_cells
from pyl1kde._select.joint.nodes import log_heights, pooled_nodes
from pyl1kde._typing import Floats

# Independent sets of quasi-random nodes, whose scatter gives the error.
_REPLICATES, _NODES = 8, 2**13
# Kernels summed, over all candidates and points: a few minutes of one core.
_MAX_WORK = 5e10
_BATCH = 2**15


@np.errstate(all="ignore")
def matrix_distances(
    train: Cloud, holdout: Cloud, matrices: Floats, kernel: JointKernel
) -> tuple[Floats, Floats]:
    """Each plain estimate's Yatracos distance, and its standard error if nodes were used."""
    count, rng = len(matrices), np.random.default_rng(0)
    criterion.check_work(count)
    smoother = Smoother(kernel, 0, no_edges(train.dimension))
    estimates = [smoother.estimate(train, matrix) for matrix in matrices]
    _check_sums(estimates, len(holdout) + _REPLICATES * _NODES)
    held_out = [
        (log_heights(estimates, holdout.points[:, batch]), holdout.mass[batch])
        for batch in _batches(len(holdout))
    ]

    reach = Cutoff.MASS if is_gaussian(kernel) else kernel.half_width * np.sqrt(2)
    cells = plane_cells(train.points, matrices, reach, rng) if train.dimension == 2 else None
    if cells is not None:
        criterion.check_work(count, len(cells[1]))
        distances = criterion.distances(count, _on_cells(estimates, *cells), held_out)
        return distances, np.full(count, np.nan)
    nodes = [pooled_nodes(estimates, _NODES, rng) for _ in range(_REPLICATES)]
    alone = [criterion.distances(count, [replicate], held_out) for replicate in nodes]
    errors = np.std(alone, axis=0, ddof=1) / np.sqrt(_REPLICATES)
    return criterion.distances(count, nodes, held_out), errors


def _check_sums(estimates: Sequence[Folded], points: int) -> None:
    work = points * sum(len(estimate.free.mass) for estimate in estimates)
    if work > _MAX_WORK:
        raise ValueError(
            f"these data and bandwidths need {work:.1g} kernel values, and the limit is "
            f'{_MAX_WORK:.0g}; use fewer rows or bandwidths, or bw="yatracos", which is linear in n'
        )


def _batches(length: int) -> Iterator[slice]:
    return (slice(start, start + _BATCH) for start in range(0, length, _BATCH))


def _on_cells(
    estimates: Sequence[Folded], nodes: Floats, areas: Floats
) -> Iterator[criterion.Batch]:
    # The criterion sums in single precision, so the masses must be free of the data's units.
    unit = np.mean([estimate.free.frame.log_volume for estimate in estimates])
    for batch in _batches(len(areas)):
        logs = log_heights(estimates, nodes[:, batch])
        yield logs, np.exp(logs + unit) * areas[batch]
