"""Whether a result from a file is a distribution. Damage can leave a file valid as JSON."""

import numpy as np

from pyl1kde._estimate.joint.mixture import Mixture
from pyl1kde.groups import GroupedResults
from pyl1kde.joint.results import JointResults
from pyl1kde.results import L1KDEResults


def check_sound(results: L1KDEResults | GroupedResults | JointResults) -> None:
    if isinstance(results, GroupedResults):
        _require(len(results) > 0, "it has no groups")
        for member in results.values():
            check_sound(member)
        return
    _require(results.degree in (0, 2), "its degree is neither 0 nor 2")
    if isinstance(results, JointResults):
        _check_joint(results)
    else:
        _check_distribution(results)


def _check_joint(res: JointResults) -> None:
    is_covariance = np.isfinite(res.H).all() and np.linalg.slogdet(res.H).sign > 0
    _require(is_covariance, "its bandwidth matrix is no covariance")
    _require(not np.isnan(res.rvs(rng=0)).any(), "its draws are NaN")
    if isinstance(mixture := res.estimate.mapped.free, Mixture):
        parts = mixture.frame.origin, mixture.means, mixture.covariances
        _require(all(np.isfinite(part).all() for part in parts), "its components are not finite")
        _require(abs(mixture.mass.sum() - 1) < 1e-6, "its mass is not 1")


def _check_distribution(res: L1KDEResults) -> None:
    distribution, masses = res.distribution, res.distribution.masses
    _require(np.isfinite(distribution.places).all() and (masses >= 0).all(), "its atoms are bad")
    total = float(masses.sum())
    if distribution.continuous is not None:
        _require(0 < res.bw < np.inf, "its bandwidth is not positive")
        _require(not np.isnan(res.pdf(res.ppf(0.5))), "its density is NaN")
        total += distribution.share
    _require(abs(total - 1) < 1e-6, "its mass is not 1")


def _require(condition: bool | np.bool_, fault: str) -> None:
    if not condition:
        raise ValueError(f"it is damaged, since {fault}")
