"""The summary of one fit."""

from collections.abc import Iterator
from math import isfinite
from typing import TYPE_CHECKING

import numpy as np

from pyl1kde._select.bandwidth.averaged import FEWEST_TO_SPLIT
from pyl1kde.presentation.wording import family_of, number, purpose, rounding
from pyl1kde.tables import TextSummary
from pyl1kde.transforms import Identity, Reflected

if TYPE_CHECKING:
    from pyl1kde.results import L1KDEResults

Row = tuple[str, str]

ESTIMATORS = {0: "plain kernel estimate (degree 0)", 2: "local log-quadratic (degree 2)"}
_LEVELS = np.array([0.05, 0.25, 0.5, 0.75, 0.95])
_MOST_ATOMS = 8


def summarise(res: "L1KDEResults", name: str | None, title: str | None) -> TextSummary:
    summary = TextSummary(title or "L1 Kernel Density Estimate", list(_notes(res)))
    summary.add_table([("Variable:", name or res.model.endog_names), *_sample_rows(res)])
    if res.distribution.continuous is not None:
        summary.add_table([*_map_rows(res), *_bandwidth_rows(res)])
    if res.atoms:
        shown = sorted(sorted(res.atoms, key=res.atoms.__getitem__)[-_MOST_ATOMS:])
        summary.add_table(
            [["probability", *(f"{res.atoms[value]:.3g}" for value in shown)]],
            ["Atom at", *(place(res, value) for value in shown)],
        )
    quantiles = {"sample": res.model.sample.quantile(_LEVELS), "estimate": res.ppf(_LEVELS)}
    summary.add_table(
        [[label, *(place(res, value) for value in row)] for label, row in quantiles.items()],
        ["Quantile", *(f"{level:.0%}" for level in _LEVELS)],
    )
    return summary


def place(res: "L1KDEResults", value: float) -> str:
    """A value of the variable, with the digits to tell it from its neighbours."""
    low, high = res.model.sample.quantile([0.25, 0.75])
    return number(value, (high - low) / 50)


def _sample_rows(res: "L1KDEResults") -> Iterator[Row]:
    model, habits = res.model, res.plan.habits
    dropped = f" ({model.n_dropped:,} missing dropped)" if model.n_dropped else ""
    yield "No. observations:", f"{model.nobs:,}{dropped}"
    if model.weights is not None:
        yield "Effective size:", f"{res.nobs_effective:,.1f} (weighted)"
    low, high = model.sample.values[[0, -1]]
    yield "Range:", f"{place(res, low)} to {place(res, high)}"
    if np.isfinite(model.bounds).any():
        yield "Declared bounds:", " to ".join(place(res, end) for end in model.bounds)
    if habits and (recorded := rounding(habits)):
        yield "Rounded to:", recorded
    if res.atoms:
        yield "Atoms:", f"{len(res.atoms):,}, with {sum(res.atoms.values()):.1%} of the mass"
    mean, variance = model.sample.moments
    sd = (variance / max(1 - 1 / model.sample.size, 0.5)) ** 0.5
    yield "Mean, sd of the sample:", f"{place(res, mean)}, {number(sd)}"
    yield "Mean, sd of the fit:", f"{place(res, res.mean)}, {number(res.var**0.5)}"
    if res.distribution.continuous is not None:
        found = res.modes().location
        listed = ", ".join(place(res, at) for at in found)
        yield "Modes:", listed if len(found) <= _MOST_ATOMS else f"{len(found)} of them"
    yield "Log-likelihood:", f"{res.llf:,.2f}"


def _map_rows(res: "L1KDEResults") -> Iterator[Row]:
    transform = res.plan.transform
    is_mapped = family_of(transform) != Identity()
    chosen = " (chosen from the data)" if res.plan.family else ""
    yield "Transformation:", purpose(transform) + chosen
    if is_mapped:
        yield "Map:", transform.formula()
    if isinstance(transform, Reflected):
        edges = zip(
            ("lower", "upper"), (transform.lower, transform.upper), transform.fades, strict=True
        )
        found = [
            f"{'soft ' * bool(fade)}{side} at {place(res, at)}"
            for side, at, fade in edges
            if isfinite(at) and (at or not res.plan.family or _stops_at_zero(res))
        ]
        if found:
            yield "Edges:", ", ".join(found)
    if res.plan.effective_size >= FEWEST_TO_SPLIT and not np.isnan(res.q[1]):
        before = "infinite (a jump)" if res.q[0] == np.inf else _q_text(res.q[0])
        changed = is_mapped or not isfinite(res.q[0])
        yield "Estimated Q:", f"{before} before, {_q_text(res.q[1])} after" if changed else before
    yield "Estimator:", ESTIMATORS[res.degree]


def _q_text(q: float) -> str:
    return f"{q:.2f}" if q < 100 else "over 100"


def _bandwidth_rows(res: "L1KDEResults") -> Iterator[Row]:
    selection = res.selection
    scale = "" if family_of(res.plan.transform) == Identity() else " on the mapped scale"
    adjusted = "" if res.plan.adjust == 1 else f", times {res.plan.adjust:g}"
    yield "Kernel:", res.kernel
    yield "Bandwidth:", f"{number(res.bw)} (the kernel's standard deviation{scale})"
    yield "Chosen by:", selection.method + adjusted
    if len(selection.held_out):
        yield "Estimated from:", f"{res.plan.effective_size:,.0f} observations"
    if len(selection.candidates):
        low, high = selection.candidates[[0, -1]]
        yield "Candidates:", f"{len(selection.candidates)}, from {low:.3g} to {high:.3g}"
        yield (
            "Yatracos distance:",
            f"{selection.distance:.3g} (sampling noise {selection.noise:.2g})",
        )


def _notes(res: "L1KDEResults") -> Iterator[str]:
    """Any reason for doubt, then what else the reader should know."""
    plan = res.plan
    yield from doubts(res)
    if len(res.atoms) > _MOST_ATOMS:
        yield f"The table shows the {_MOST_ATOMS} largest atoms."
    if plan.habits and plan.habits.repeated:
        yield (
            "Values repeat more than rounding explains, as in a panel or a resample. The choices "
            f"count the rows as about {float(f'{plan.effective_size:.2g}'):,.0f} independent ones."
        )
    if plan.habits and plan.habits.heaps:
        yield "Some values draw more than their share of the rows. These heaps are smoothed."
    if plan.habits and plan.habits.step:
        yield "The values are rounded, and detail finer than the step cannot be seen."
    if plan.family == "auto" and _stops_at_zero(res):
        yield "No value crosses zero, so the fit does not."
    if isinstance(plan.transform, Reflected) and any(plan.transform.fades):
        yield "A soft edge is a guess: beyond it the density falls fast, but not to zero."
    if res.transform is not None and plan.effective_size >= FEWEST_TO_SPLIT:
        yield from _worth(*res.q)


def _stops_at_zero(res: "L1KDEResults") -> bool:
    is_edge = 0 in res.plan.transform.edges and 0 not in res.model.bounds
    return is_edge and res.pdf(0.0) > 1e-3 * res.density.max()


def doubts(res: "L1KDEResults") -> Iterator[str]:
    """Reasons to distrust the curve."""
    size, selection = res.plan.effective_size, res.selection
    if res.distribution.continuous is None:
        yield (
            "The data are discrete, so every value is an atom and there is no density. "
            "To smooth them as rounded values, turn atoms off."
        )
    yield from res.plan.doubts
    yield from selection.notes
    if FEWEST_TO_SPLIT <= size < 30:
        yield f"Only {size:.0f} effective observations shape the curve, so trust no detail."
    if selection.distance > max(4 * selection.noise, 0.08):
        yield "The Yatracos distance is well above its noise, so the curve misses some detail."
    if res.degree == 0 and size and (error := _noise_error(res)) > max(2 * size**-0.4, 0.05):
        advice = "" if res.plan.family else " A transformation may help."
        yield (
            f"Sampling noise alone gives an L1 error of about {error:.2f}, because much of the "
            f"data is sparse at this bandwidth.{advice}"
        )
    if res.model.sample.values[0] >= 0 and (negative := res.cdf(-1e-300)) > 0.01:
        yield f"No value is negative, but {negative:.1%} of the estimate is. Is 0 a bound?"


@np.errstate(all="ignore")
def _noise_error(res: "L1KDEResults") -> float:
    """The mean absolute deviation of a plain estimate, integrated: its L1 error but for bias."""
    assert res.distribution.continuous is not None
    x, mass = res.distribution.continuous.quadrature
    mapped = res.distribution.continuous.logpdf(x) - res.plan.transform.log_slope(x)
    variance = res.plan.kernel.roughness / (res.plan.effective_size * res.bw)
    deviations = np.nan_to_num(np.sqrt(2 / np.pi * variance * np.exp(-mapped)), posinf=0)
    return min(float(deviations @ mass), 2.0)


def _worth(before: float, after: float) -> Iterator[str]:
    if isfinite(before) and before > 1.02 * after:
        worth = min(before / after, 100) ** 2.5
        times = f"{worth:.1f}" if worth < 10 else f"{worth:.0f}" if worth < 100 else "over 100"
        yield (
            "Q measures how hard a density is to estimate (1.99 if normal). By the theory of "
            f"plain kernel estimates, the map is worth {times} times the sample size."
        )
