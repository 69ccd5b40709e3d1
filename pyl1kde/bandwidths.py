"""Bandwidth rules as functions of data, for use with any density estimator.

Each returns the standard deviation of the kernel. Those that R has agree with R once its binning
and tolerances are refined to convergence.
"""

import warnings
from collections.abc import Callable
from dataclasses import replace
from inspect import cleandoc
from typing import Literal, TypeVar

from numpy.typing import ArrayLike

from pyl1kde._estimate.kernels import get_kernel
from pyl1kde._fit.fitting import plan_rows
from pyl1kde._fit.joint import make_joint_plan
from pyl1kde._fit.options import read_joint_options
from pyl1kde._fit.planning import Options
from pyl1kde._input.arrays import has_several_columns
from pyl1kde._input.scalars import read_rng
from pyl1kde._sample.data import read_data, read_sample
from pyl1kde._select.bandwidth.classical import select
from pyl1kde._typing import Floats, Seed
from pyl1kde.transforms import Identity

Rule = TypeVar("Rule", bound=Callable[..., float])

_SHARED_HELP = """

Parameters
----------
x : array_like
    One column of finite values.
weights : array_like, optional
    Importance weights. The rule then uses Kish's effective n.

Returns
-------
float
    The kernel's standard deviation.

Warns
-----
BandwidthWarning
    If the data are tied at values several bandwidths apart, or if a search stops at an end of
    its range. `bw_hns` and `bw_hscv` also warn if outliers dominate the standard deviation.

Examples
--------
>>> import numpy as np
>>> round({name}(np.log(np.arange(1, 201))), 3)
{example}
"""


class BandwidthWarning(UserWarning):
    """A rule gave a bandwidth, but there is reason to doubt it."""


def _classical(example: float) -> Callable[[Rule], Rule]:
    """Complete a rule's help with the sections that all share, and its answer in their example."""

    def document(rule: Rule) -> Rule:
        shared = _SHARED_HELP.format(name=rule.__name__, example=example)
        rule.__doc__ = cleandoc(rule.__doc__ or "") + shared
        return rule

    return document


def _apply(name: str, x: ArrayLike, weights: ArrayLike | None, kernel: str = "gaussian") -> float:
    selection = select(name, read_sample(x, weights), get_kernel(kernel))
    for note in selection.notes:
        warnings.warn(f"{name}: {note}", BandwidthWarning, stacklevel=3)
    return float(selection.bandwidth)


def bw_yatracos(
    x: ArrayLike, *, kernel: str = "gaussian", weights: ArrayLike | None = None, rng: Seed = 0
) -> float | Floats:
    """Yatracos' minimum-distance bandwidth for a plain kernel estimate, averaged over splits.

    It is the bandwidth of ``L1KDE(x).fit(transform=None)``. Point masses are set aside first, and
    discrete data are treated as rounded.

    Parameters
    ----------
    x : array_like
        One column of finite values, or a table of several.
    kernel : str
        The kernel that the bandwidth is for.
    weights : array_like, optional
        Importance weights.
    rng : int, Generator or None
        The source of the random splits. The default makes the answer repeatable.

    Returns
    -------
    float or ndarray
        The kernel's standard deviation for one column. For several, its covariance matrix: the H
        that ``ks::kde`` takes.

    Examples
    --------
    >>> import numpy as np
    >>> 0.15 < bw_yatracos(np.random.default_rng(0).normal(size=1000)) < 0.4
    True
    >>> bw_yatracos(np.random.default_rng(0).normal(size=(1000, 2))).round(1) + 0
    array([[0.1, 0. ],
           [0. , 0.1]])
    """
    rows, generator = read_data(x, weights, joint=has_several_columns(x)), read_rng(rng)
    if rows.is_joint:
        joint = read_joint_options(rows, "yatracos", kernel, transform=None, degree=0, adjust=1.0)
        return make_joint_plan(rows, *joint, generator).bandwidth
    options = Options(kernel=get_kernel(kernel), transform=Identity(), degrees=(0,))
    plan, _, _ = plan_rows(rows, options, generator)
    if not plan.bandwidth:
        plan, _, _ = plan_rows(rows, replace(options, atoms=()), generator)
    return plan.bandwidth


@_classical(example=0.253)
def bw_nrd0(x: ArrayLike, *, weights: ArrayLike | None = None) -> float:
    """Silverman's rule of thumb, as R's ``bw.nrd0``.

    It is 0.9 min(s, IQR / 1.34) n^(-1/5), with s alone if the interquartile range is zero.
    """
    return _apply("nrd0", x, weights)


@_classical(example=0.298)
def bw_nrd(x: ArrayLike, *, weights: ArrayLike | None = None) -> float:
    """Scott's rule of thumb, as R's ``bw.nrd``.

    It is 1.06 min(s, IQR / 1.34) n^(-1/5).
    """
    return _apply("nrd", x, weights)


@_classical(example=0.35)
def bw_hns(x: ArrayLike, *, weights: ArrayLike | None = None) -> float:
    """The normal scale rule, as ``ks::hns``.

    It is s (4 / (3 n))^(1/5), the best bandwidth in L2 for a normal density.
    """
    return _apply("hns", x, weights)


@_classical(example=0.131)
def bw_ucv(x: ArrayLike, *, weights: ArrayLike | None = None) -> float:
    """Unbiased (least squares) cross-validation, as R's ``bw.ucv``.

    The search covers 0.1 to 1 times 1.144 s n^(-1/5). If it stops at an end and outliers dominate
    s, it is repeated with IQR / 1.349 for s.
    """
    return _apply("ucv", x, weights)


@_classical(example=0.195)
def bw_bcv(x: ArrayLike, *, weights: ArrayLike | None = None) -> float:
    """Biased cross-validation, as R's ``bw.bcv``.

    The search is that of `bw_ucv`.
    """
    return _apply("bcv", x, weights)


@_classical(example=0.146)
def bw_sj(
    x: ArrayLike, *, method: Literal["ste", "dpi"] = "ste", weights: ArrayLike | None = None
) -> float:
    """Sheather and Jones's plug-in, as R's ``bw.SJ``.

    It estimates the best bandwidth in L2 from the integral of the squared second derivative.
    `method` "ste" solves the equation that ties the pilot to the bandwidth; "dpi" does not.
    """
    if method not in ("ste", "dpi"):
        raise ValueError(f'method must be "ste" or "dpi"; got {method!r}')
    return _apply(f"SJ-{method}", x, weights)


@_classical(example=0.172)
def bw_hpi(x: ArrayLike, *, weights: ArrayLike | None = None) -> float:
    """Wand and Jones's two-stage plug-in, as ``ks::hpi`` and ``KernSmooth::dpik``.

    It differs from ``bw_sj(x, method="dpi")`` only in constants and a factor n / (n - 1).
    """
    return _apply("hpi", x, weights)


@_classical(example=0.181)
def bw_hscv(x: ArrayLike, *, weights: ArrayLike | None = None) -> float:
    """Smoothed cross-validation, as ``ks::hscv``.

    The search covers 0.1 to 2 times `bw_hns`.
    """
    return _apply("hscv", x, weights)


@_classical(example=0.153)
def bw_l1(x: ArrayLike, *, kernel: str = "gaussian", weights: ArrayLike | None = None) -> float:
    """A plug-in for the least L1 error, after Hall and Wand (1988).

    It minimises the asymptotic L1 error, with f and f'' taken from a Gaussian pilot estimate.
    The pilot's width is that of Sheather and Jones's equation, over sqrt(2). Unlike the other
    classical rules, it depends on the `kernel`.
    """
    return _apply("l1", x, weights, kernel)
