"""Whether a fit from a file is a distribution. Damage can leave a file valid as JSON."""

import numpy as np

from pyl1kde._estimate.joint.mixture import Mixture
from pyl1kde._infer.fit import Fit
from pyl1kde._infer.joint_fit import JointFit
from pyl1kde._infer.records import AnyFit, GroupedFit


def check_sound(fit: AnyFit) -> None:
    if isinstance(fit, GroupedFit):
        _require(len(fit.members) > 0, "it has no groups")
        for member in fit.members.values():
            check_sound(member)
        return
    _require(fit.plan.degree in (0, 2), "its degree is neither 0 nor 2")
    mass = _checked_joint_mass(fit) if isinstance(fit, JointFit) else _checked_mass(fit)
    _require(abs(mass - 1) < 1e-6, "its mass is not 1")


def _checked_joint_mass(fit: JointFit) -> float:
    plan, strata = fit.plan, fit.strata
    counts = {len(plan.ties), len(plan.families), len(plan.atoms), len(plan.transforms)}
    _require(counts == {len(fit.data.names)}, "it lacks a column")
    is_free = np.isnan(strata.keys).any(axis=0)
    matrix = plan.bandwidth[np.ix_(is_free, is_free)]
    is_covariance = np.isfinite(plan.bandwidth).all() and np.linalg.slogdet(matrix).sign > 0
    _require(is_covariance, "its bandwidth matrix is no covariance")
    _require((strata.shares > 0).all() and not np.isinf(strata.keys).any(), "its atoms are bad")
    mass = 0.0
    for _, share, estimate in strata.members:
        free = estimate.mapped.free if estimate else None
        if isinstance(free, Mixture):
            parts = free.frame.origin, free.frame.root, free.means, free.covariances
            _require(
                all(np.isfinite(each).all() for each in parts), "its components are not finite"
            )
        mass += share * (float(free.mass.sum()) if free else 1)
    _require(not np.isnan(fit.draws(1, np.random.default_rng(0))).any(), "its draws are NaN")
    return mass


def _checked_mass(fit: Fit) -> float:
    distribution, masses = fit.distribution, fit.distribution.masses
    _require(np.isfinite(distribution.places).all() and (masses >= 0).all(), "its atoms are bad")
    lower, upper, below, above = beyond = distribution.beyond
    _require(lower < upper and min(below, above) >= 0 and beyond.mass < 1, "its censoring is bad")
    if distribution.continuous is not None:
        _require(0 < fit.plan.bandwidth < np.inf, "its bandwidth is not positive")
        middle = distribution.ppf(np.array([below + (1 - beyond.mass) / 2]))
        _require(not np.isnan(fit.pdf(middle)), "its density is NaN")
    return float(masses.sum()) + distribution.share + beyond.mass


def _require(condition: bool | np.bool_, fault: str) -> None:
    if not condition:
        raise ValueError(f"it is damaged, since {fault}")
