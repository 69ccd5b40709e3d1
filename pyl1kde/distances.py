"""Devroye and Lugosi's criterion on users' data, in any dimension."""

from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from pyl1kde._estimate.joint.kernels import get_joint_kernel
from pyl1kde._estimate.kernels import get_kernel
from pyl1kde._input.arrays import as_column, as_floats, as_matrix, has_several_columns
from pyl1kde._input.frames import as_pandas, is_pandas
from pyl1kde._input.rows import check_shape
from pyl1kde._sample.cloud import Cloud, in_canonical_order
from pyl1kde._sample.sample import Sample
from pyl1kde._select.bandwidth.cells import line_distances
from pyl1kde._select.joint.distances import matrix_distances
from pyl1kde._typing import Floats


@overload
def yatracos_distances(
    train: ArrayLike, holdout: ArrayLike, bandwidths: ArrayLike, kernel: str = ...
) -> Floats: ...
@overload
def yatracos_distances(
    train: ArrayLike,
    holdout: ArrayLike,
    bandwidths: ArrayLike,
    kernel: str = ...,
    *,
    return_error: bool,
) -> Floats | tuple[Floats, Floats]: ...
def yatracos_distances(
    train: ArrayLike,
    holdout: ArrayLike,
    bandwidths: ArrayLike,
    kernel: str = "gaussian",
    *,
    return_error: bool = False,
) -> Floats | tuple[Floats, Floats]:
    r"""Devroye and Lugosi's criterion for each of several bandwidths.

    With :math:`f_k` the kernel estimate from `train` at the k-th bandwidth, and :math:`\mu(A)` the
    share of `holdout` in :math:`A`, the k-th distance is

    .. math:: \max_{i, j} \left| \int_{\{f_i > f_j\}} f_k - \mu(\{f_i > f_j\}) \right|.

    Parameters
    ----------
    train, holdout : array_like
        The points that make the estimates and the points that judge them, taken as they are.
        Several variables come as (n, d).
    bandwidths : array_like
        Standard deviations of the kernel, in any order. At most 256 distinct values.
        For several variables, each is a number, a vector or a matrix H, as for ``fit``.
    kernel : str
        The kernel's name.
    return_error : bool
        Whether to return each distance's standard error of integration too.

    Returns
    -------
    distances : ndarray
        One distance per bandwidth, in the order given. A lone bandwidth has only the empty set to
        be judged on, and gets 0.
    errors : ndarray
        Only with `return_error`. They are NaN where the integrals are sums over cells.

    Notes
    -----
    The integrals are sums over cells, good to 0.003 on the line and to 0.01 in the plane. Beyond
    that, or if the plane would need a million cells, they are by quasi-Monte Carlo. The work grows
    with the cube of the number of bandwidths.

    References
    ----------
    Devroye, L. and Lugosi, G. (1996). A universally acceptable smoothing factor for kernel density
    estimates. *Annals of Statistics* 24.

    Examples
    --------
    >>> x = np.random.default_rng(0).normal(size=1000)
    >>> yatracos_distances(x[:500], x[500:], [0.003, 0.3, 3.0]).round(1)
    array([0.4, 0. , 0.5])
    >>> x = x.reshape(500, 2)
    >>> int(yatracos_distances(x[:250], x[250:], [0.05, [0.4, 0.5], 9 * np.eye(2)]).argmin())
    1
    """
    if has_several_columns(train):
        distances, errors = _for_several(train, holdout, bandwidths, kernel)
    else:
        distances = _for_one(train, holdout, bandwidths, kernel)
        errors = np.full_like(distances, np.nan)
    return (distances, errors) if return_error else distances


def _for_several(train: Any, holdout: Any, bandwidths: Any, kernel: str) -> tuple[Floats, Floats]:
    train, holdout = as_pandas(train, "train"), as_pandas(holdout, "holdout")
    rows = as_floats(train, "train")
    check_shape(rows.shape, "train")
    d = rows.shape[1]
    if is_pandas(train) and is_pandas(holdout) and set(train.columns) == set(holdout.keys()):
        holdout = holdout[train.columns]
    listed = bandwidths if np.iterable(bandwidths) else [bandwidths]
    matrices = _finite(
        np.array([as_matrix(bw, "each of bandwidths", d) for bw in listed]), "bandwidths"
    )
    distinct, order = np.unique(matrices, axis=0, return_inverse=True)
    clouds = _cloud(rows, d, "train"), _cloud(holdout, d, "holdout")
    distances, errors = matrix_distances(*clouds, distinct, get_joint_kernel(kernel, d))
    return distances[order.ravel()], errors[order.ravel()]


def _for_one(train: Any, holdout: Any, bandwidths: Any, kernel: str) -> Floats:
    def column(data: Any, name: str) -> Floats:
        return _finite(as_column(data, name), name)

    widths = column([bandwidths] if np.isscalar(bandwidths) else bandwidths, "bandwidths")
    if widths.min() <= 0:
        raise ValueError(f"bandwidths must be positive; got {widths.min():g}")
    distinct, order = np.unique(widths, return_inverse=True)
    samples = Sample.from_data(column(train, "train")), Sample.from_data(column(holdout, "holdout"))
    return line_distances(*samples, distinct, get_kernel(kernel))[order]


def _cloud(data: Any, dimension: int, name: str) -> Cloud:
    rows = as_floats(data, name)
    if rows.shape[1:] != (dimension,):
        raise ValueError(f"{name} must have rows of {dimension} values; got shape {rows.shape}")
    return in_canonical_order(_finite(rows, name))


def _finite(values: Floats, name: str) -> Floats:
    if not len(values):
        raise ValueError(f"{name} needs at least 1 value; got none")
    if wrong := np.count_nonzero(~np.isfinite(values)):
        raise ValueError(f"{name} has {wrong} missing or infinite value(s); remove them")
    return values
