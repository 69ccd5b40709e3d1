"""Split a sum over all pairs of points and components into small blocks of near pairs."""

from collections.abc import Callable, Iterator

import numpy as np

from pyl1kde._typing import Floats, Ints, Mask


def near_blocks(
    points: Floats,
    components: int,
    reaching: Callable[[Ints, Floats, Floats], Mask],
    pairs: int,
    widest: float = np.inf,
    fewest: int = 1,
) -> Iterator[tuple[Ints, Ints]]:
    """Yield the indices of some points, and of the components that reach them.

    The points are halved until a block has at most `pairs` pairs, and sides of at most `widest`.
    A block of `fewest` points may have more pairs. At each cut, `reaching` is given components, a
    box's centre and its half sides, and marks those that are not negligible within the box.
    """
    pending = [(np.arange(points.shape[1]), np.arange(components))] if points.size else []
    while pending:
        index, near = pending.pop()
        some = points.take(index, axis=1)
        low, high = some.min(axis=1), some.max(axis=1)
        centre, halves = low / 2 + high / 2, high / 2 - low / 2
        # Among few pairs, sifting costs more than it saves.
        if 16 * len(index) * len(near) > pairs:
            near = near[reaching(near, centre, halves)]
        if not len(near):
            continue
        is_small = len(index) <= fewest or len(index) * len(near) <= pairs
        if len(index) == 1 or (is_small and 2 * halves.max() <= widest):
            yield index, near
            continue
        axis = halves.argmax()
        lower = some[axis] < centre[axis] if low[axis] < centre[axis] else index < np.median(index)
        pending += [(index[lower], near), (index[~lower], near)]
