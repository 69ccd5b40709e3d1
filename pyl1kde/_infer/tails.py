"""What may lie beyond the last row: generalised Pareto tails that the outer rows allow."""

from typing import NamedTuple

import numpy as np

from pyl1kde._sample.sample import Sample
from pyl1kde._typing import Floats

# The grid avoids a shape of exactly 0, at which the formulas divide by it.
_SHAPES = np.linspace(-0.975, 2.975, 80)[:, None]
# The scale of a Laplace prior on the shape. A few rows cannot rule out a wild tail, but few are.
_PRIOR = 0.12
_MOST_ROWS = 200
# The chance that the variable ends at its last row, however long its tail has looked until there.
_ENDED = 0.2


class Tail(NamedTuple):
    """The law of a value past `start`, on the side `sign`, which stops at `limit`."""

    start: float
    sign: float
    limit: float
    shape: float
    scale: float

    def isf(self, q: Floats) -> Floats:
        """The value beyond which the share `q` of the tail lies."""
        distance = np.fmax(self.scale * np.expm1(-self.shape * np.log(q)) / self.shape, 0)
        return self.start + self.sign * np.minimum(distance, abs(self.limit - self.start))

    def sf(self, x: Floats) -> Floats:
        """The share of the tail that lies beyond `x`."""
        distance = self.sign * (x - self.start)
        shares = np.maximum(1 + self.shape * distance / self.scale, 0) ** (-1 / self.shape)
        return np.where(distance <= 0, 1, np.where(self.sign * (x - self.limit) >= 0, 0, shares))

    def diverges(self, order: int) -> bool:
        return bool(np.isinf(self.limit) and self.shape * order >= 1)


def draw_tails(
    sample: Sample, size: float, sign: int, limit: float, count: int, rng: np.random.Generator
) -> list[Tail]:
    """Draws from the posterior law of one tail, given `size` independent observations."""
    used = int(np.clip(min(3 * np.sqrt(size), size / 4), 1, _MOST_ROWS))
    shares = ((np.arange(used + 1) + 0.5) / size).clip(0, 1)
    outer = sign * sample.quantile(1 - shares if sign > 0 else shares)
    start = sample.ends[sign > 0]
    outer[0] = sign * start
    excesses = outer[:-1] - outer[-1]
    typical = np.median(excesses) or excesses.mean()
    if not typical > 0:
        return [Tail(start, sign, limit, -1.0, 0.0)] * count
    # Each shape's scales lie about the one that matches the median excess.
    scales = _SHAPES / (2**_SHAPES - 1) * np.exp(np.linspace(-4, 4, 17) / np.sqrt(used))
    terms = np.log1p((_SHAPES / scales)[..., None] * (excesses / typical)).sum(axis=-1)
    logs = -used * np.log(scales) - (1 + 1 / _SHAPES) * terms - np.abs(_SHAPES) / _PRIOR
    logs = np.where(np.isfinite(logs), logs, -np.inf)
    votes = np.exp(logs - logs.max()).ravel()
    row, column = np.unravel_index(rng.choice(len(votes), count, p=votes / votes.sum()), logs.shape)
    shapes = _SHAPES[row, 0]
    beyond = scales[row, column] * typical + shapes * excesses[0]
    is_ended = rng.random(count) < _ENDED
    shapes[is_ended], beyond[is_ended] = -1, 0
    return [Tail(start, sign, limit, *each) for each in zip(shapes, beyond, strict=True)]
