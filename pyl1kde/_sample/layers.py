"""The intervals that tied values stand for, found by cutting their counts into layers.

The values whose counts reach a layer form a set, and each one's rows in that layer are spread over
the set's own spacing. On a plain lattice that is the step. With heaps on fives the upper layers
hold only the fives, and spread over five. No round numbers are needed, so this survives a change
of units, a deflator or a logarithm.
"""

from typing import NamedTuple

import numpy as np

from pyl1kde._typing import Floats, Ints, Mask

_LAYER_RATIO = 2 ** (1 / 3)
# A count this far under a layer on the square-root scale may have missed it by chance.
_CHANCE = 0.7
# Gaps within this factor of each other belong to one spacing.
_ALIKE = 2.5
# A count under this share of the root of the sample size is lost in the noise, and stays a point.
_SLIGHT = 0.03


class Layers(NamedTuple):
    """Parts of the values' rows: each one's value by index, its width, and its share of them."""

    owners: Ints
    widths: Floats
    shares: Floats


def layers(values: Floats, rows: Floats) -> Layers:
    """Split the rows at the ascending, distinct `values` into parts of unlike width."""
    slight = max(1.0, _SLIGHT * np.sqrt(rows.sum()))
    light, heavy = (rows <= slight).nonzero()[0], (rows > slight).nonzero()[0]
    counts, lowest = rows[heavy], (np.sqrt(slight) + _CHANCE) ** 2
    floors = lowest * _LAYER_RATIO ** np.arange(np.log(rows.max() / lowest) / np.log(_LAYER_RATIO))
    ground = _spacings(values, np.ones((1, len(values)), bool))[:, heavy]
    upper = _spacings(values[heavy], counts > (np.sqrt(floors[:, None]) - _CHANCE) ** 2)
    # A layer with no spacing of its own, such as the top of a peak, keeps the one below it.
    widths, floors = np.maximum.accumulate(np.vstack([ground, upper])).T, np.append(0, floors)

    owner, layer = np.nonzero((np.diff(widths, prepend=-1) > 0) & (counts[:, None] > floors))
    bottom = floors[layer] / counts[owner]
    top = np.ones(len(bottom))
    np.copyto(top[:-1], bottom[1:], where=layer[1:] > 0)
    return Layers(
        np.append(light, heavy[owner]),
        np.append(np.zeros(len(light)), widths[owner, layer]),
        np.append(np.ones(len(light)), top - bottom),
    )


def _spacings(values: Floats, members: Mask) -> Floats:
    """In each row of `members`, a member's distance to the nearest other; 0 for the rest.

    It takes three in a row to make a spacing. Two alone are the tops of two modes, or an outlier
    and the bulk.
    """
    layer, index = np.nonzero(members)
    gaps = np.full(len(index) + 3, np.inf)
    gaps[2:-2] = np.where(layer[1:] == layer[:-1], np.diff(values[index]), np.inf)
    left, right = gaps[1:-2], gaps[2:-1]
    nearest, onward = np.minimum(left, right), np.where(left < right, gaps[:-3], gaps[3:])
    is_between = np.maximum(left, right) < _ALIKE * nearest
    ends_a_run = (onward < _ALIKE * nearest) & (nearest < _ALIKE * onward)
    spacings = np.zeros(members.shape)
    spacings[layer, index] = np.where(is_between | ends_a_run, nearest, 0)
    return spacings
