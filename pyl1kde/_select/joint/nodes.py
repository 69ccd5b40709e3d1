"""Integration in any dimension, on quasi-random nodes drawn from the candidates themselves."""

from collections.abc import Sequence

import numpy as np

from pyl1kde._estimate.joint.folded import Folded
from pyl1kde._estimate.joint.quasi_random import quasi_uniforms
from pyl1kde._typing import Floats


def log_heights(estimates: Sequence[Folded], points: Floats) -> Floats:
    """A row per estimate and a column per point."""
    return np.array([estimate.logpdf(points) for estimate in estimates])


def pooled_nodes(
    estimates: Sequence[Folded], count: int, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Each estimate's log height and mass at about `count` nodes, drawn equally from them all.

    The nodes have the mean of the estimates as their density, so the importance weights are
    bounded however far apart the bandwidths are.
    """
    each = -(-count // len(estimates))
    nodes = np.hstack([one.draw(quasi_uniforms(one.free.uniforms, each, rng)) for one in estimates])
    logs = log_heights(estimates, nodes)
    # Round-off can leave a node just outside the compact kernel that it was drawn from.
    logs = logs.compress(logs.max(axis=0) > -np.inf, axis=1)
    masses = np.exp(logs - logs.max(axis=0))
    masses /= masses.sum(axis=0)
    return logs, masses / masses.sum(axis=1, keepdims=True)
