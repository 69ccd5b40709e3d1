"""The choices that differ for intervals, whose laid points lack the noise that the rules expect.

Left to themselves the rules would smooth those points a second time.
"""

from dataclasses import replace

import numpy as np

from pyl1kde._sample.filled import Filled
from pyl1kde._sample.reading import Recording
from pyl1kde._select.bandwidth.selection import Selection
from pyl1kde._select.maps.choose import Choice
from pyl1kde.transforms import Reflected, Transform

# The share of the bandwidth that is taken off if all the mass is smoothed already.
_MOST_NARROWING = 0.45
# A normal curve on a root's scale turns up towards an origin that is fewer deviations away.
_CLEARANCE = 3.5


def on_pilots_scale(choice: Choice, data: Recording) -> Choice:
    """The map that the intervals' own likelihood chose, unless the rows run up to an edge."""
    scale = data.rows.scale if isinstance(data.rows, Filled) else None
    if scale is None or not choice.degree or isinstance(choice.transform, Reflected):
        return choice
    middle, *sides = scale.forward(data.draws.quantile([0.5, 0.16, 0.84]))
    room = (scale.forward(np.array(scale.domain)) - middle) / (np.array(sides) - middle)
    is_clear = (room > _CLEARANCE).all() and np.isfinite(scale.forward(np.array(data.ends))).all()
    return Choice(scale, 2) if is_clear else choice


def narrowed(selection: Selection, data: Recording, transform: Transform) -> Selection:
    if not (isinstance(data.rows, Filled) and data.rows.smoothed):
        return selection
    wanted = selection.bandwidth * (1 - _MOST_NARROWING * data.rows.smoothed**0.5)
    bandwidth = max(wanted, min(data.resolution.least_bandwidth(transform, 2), selection.bandwidth))
    method = f"{selection.method}, times {bandwidth / selection.bandwidth:.2f} for intervals"
    return replace(selection, bandwidth=bandwidth, method=method)
