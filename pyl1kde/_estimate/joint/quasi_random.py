"""Quasi-random points: more even than random ones, and unbiased through a random shift."""

import numpy as np

from pyl1kde._typing import Floats

_PRIMES = np.array([n for n in range(2, 100) if all(n % k for k in range(2, n))])


def quasi_uniforms(dimension: int, count: int, rng: np.random.Generator) -> Floats:
    """Richtmyer's sequence in the unit cube, as (dimension, count), with an even first row.

    A fit draws many short sequences, each of which would take ten times as long from ``qmc.Sobol``.
    """
    steps = np.append(1 / count, np.sqrt(_PRIMES[: dimension - 1]))
    return np.asarray((np.outer(steps, np.arange(count)) + rng.random((dimension, 1))) % 1)
