"""Plain estimates of cells in the plane, by fast Fourier transforms on a torus.

A lattice that held a long tail would be nearly empty. Wound round a torus, the tail costs nothing,
and what it lays on the bulk is too thin to change which bandwidth is best.
"""

from math import sqrt

import numpy as np

from pyl1kde._estimate.joint.quadratics import inverted, log_normals, products
from pyl1kde._typing import Floats

_SIDES = np.array([96, 128, 160, 192, 256, 320, 384, 512])
# The torus has this many cells for each one that is occupied.
_ROOM = 12
# Under this share of the greatest height, a transform in single precision gives only noise.
_NOISE = 1e-6


def torus_side(occupied: int) -> int:
    return int(_SIDES[_SIDES[:-1].searchsorted(sqrt(_ROOM * occupied))])


def convolved(masses: Floats, nodes: Floats, matrices: Floats, side: int) -> Floats:
    """Each row of `masses` at the `nodes`, smoothed with each matrix, as (row, matrix, node)."""
    rows, columns = nodes.astype(np.intp)
    sheets = np.zeros((len(masses), side, side), np.float32)
    sheets[:, rows, columns] = masses
    spectra, steps = np.fft.rfft2(sheets), np.fft.fftfreq(side, 1 / side).astype(np.float32)
    terms = products(np.array(np.meshgrid(steps, steps, indexing="ij")).reshape(2, -1))
    precisions, _ = inverted(matrices)
    forms = log_normals(np.zeros((2, len(matrices))), precisions, np.zeros(len(matrices)))
    heights = np.empty((len(masses), len(matrices), len(rows)))
    for place, form in enumerate(forms.astype(np.float32)):
        kernel = np.exp((form @ terms).clip(-40, 0)).reshape(side, side)
        smoothed = np.fft.irfft2(spectra * np.fft.rfft2(kernel / kernel.sum()).real, kernel.shape)
        heights[:, place] = smoothed.reshape(len(masses), -1).take(rows * side + columns, axis=1)
    # Far from every point, the wider of two kernels is the higher.
    widths = matrices.trace(axis1=1, axis2=2)
    floors = _NOISE * heights.max() * (widths / widths.max()) ** 0.01
    return np.asarray(np.maximum(heights, floors[:, None]))
