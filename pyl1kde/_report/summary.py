"""The summary of each kind of fit."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import compress
from math import isfinite

import numpy as np

from pyl1kde._estimate.joined import Joined
from pyl1kde._fit.plan import Plan
from pyl1kde._infer.fit import Fit
from pyl1kde._infer.mode_evidence import supported_modes
from pyl1kde._infer.records import AnyFit, GroupedFit
from pyl1kde._input.units import Clock
from pyl1kde._report import intervals, notes
from pyl1kde._report.conditional_summary import of_conditional
from pyl1kde._report.joint_groups import of_joint_groups
from pyl1kde._report.joint_summary import of_joint
from pyl1kde._report.rows import CHOSEN, ESTIMATORS, Row, count_row, method, size_rows
from pyl1kde._report.scales import is_timed, per_unit, place, span
from pyl1kde._report.tables import TextSummary
from pyl1kde._report.wording import group_name, number, purpose, rounding, short_name
from pyl1kde._sample.data import Data
from pyl1kde._sample.given import Conditioned
from pyl1kde._typing import Floats
from pyl1kde.transforms import Identity, Pieces, Reflected, Transform
from pyl1kde.transforms.base import family_of

_TITLE = "L1 Kernel Density Estimate"
_UNKNOWN = "unknown"
_LEVELS = np.array([0.05, 0.25, 0.5, 0.75, 0.95])


@np.errstate(all="ignore")
def summarise(fit: AnyFit, yname: str | Sequence[str] | None, title: str | None) -> TextSummary:
    if isinstance(fit, GroupedFit):
        of_groups = of_joint_groups if fit.data.is_joint else _of_groups
        return of_groups(fit, str(yname or fit.name), title or f"{_TITLE}s by Group")
    is_conditional = isinstance(fit.data, Conditioned)
    if isinstance(fit, Fit):
        name, title = str(yname or fit.data.names[0]), title or _TITLE
        return of_conditional(fit, [name], title) if is_conditional else _of_one(fit, name, title)
    names = fit.data.names if yname is None else yname
    if isinstance(names, str) or len(names) != len(fit.data.names):
        raise ValueError(f"yname must be a list of {len(fit.data.names)} names; got {names!r}")
    return (of_conditional if is_conditional else of_joint)(fit, names, title or _TITLE)


def _of_one(fit: Fit, name: str, title: str) -> TextSummary:
    data, atoms = fit.data, fit.distribution.atoms
    peaks = supported_modes(fit)
    summary = TextSummary(title, list(notes.on_one(fit, len(peaks))))
    summary.add_table([("Variable:", name), *size_rows(fit.data), *_sample_rows(fit, peaks)])
    if fit.distribution.continuous is not None:
        rows = (
            _piece_rows(fit)
            if isinstance(fit.plan.transform, Pieces)
            else [*_map_rows(fit), *_bandwidth_rows(fit.plan, data)]
        )
        summary.add_table(list(rows))
    if atoms:
        shown = sorted(sorted(atoms, key=atoms.__getitem__)[-notes.MOST_LISTED :])
        summary.add_table(
            [["probability", *(f"{atoms[value]:.3g}" for value in shown)]],
            ["Atom at", *(place(data, value) for value in shown)],
        )
    quantiles = {"sample": fit.sample_quantiles(_LEVELS), "estimate": fit.quantiles(_LEVELS)}
    if fit.data.has_intervals:
        del quantiles["sample"]
    summary.add_table(
        [[label, *(_quantile(data, value) for value in row)] for label, row in quantiles.items()],
        ["Quantile", *(f"{level:.0%}" for level in _LEVELS)],
    )
    return summary


def _quantile(data: Data, value: float) -> str:
    return _UNKNOWN if np.isnan(value) else place(data, value)


def _unit_rows(data: Data) -> Iterator[Row]:
    if data.circle:
        start, end = data.circle
        yield "Period:", span(data, end - start) + f", from {place(data, start)}" * bool(start)
    if isinstance(clock := data.units, Clock):
        yield "Unit of the density:", per_unit(data).strip()
        if clock.zone:
            yield "Time zone:", clock.zone


def _sample_rows(fit: Fit, peaks: Floats) -> Iterator[Row]:
    data, sample, plan, atoms = fit.data, fit.data.sample, fit.plan, fit.distribution.atoms
    yield from _unit_rows(data)
    if fit.data.has_intervals:
        yield from intervals.rows(fit)
    elif not data.circle:
        yield "Range:", " to ".join(place(data, end) for end in sample.ends)
    if np.isfinite(bounds := fit.data.bounds[0]).any():
        yield "Declared bounds:", " to ".join(place(data, end) for end in bounds)
    if plan.habits and (
        recorded := rounding(plan.habits, partial(span, data) if is_timed(data) else None)
    ):
        yield "Rounded to:", recorded
    if atoms:
        yield "Atoms:", f"{len(atoms):,}, with {sum(atoms.values()):.1%} of the mass"
    if not fit.data.has_intervals:
        mean, sd = fit.sample_moments
        yield "Mean, sd of the sample:", f"{place(data, mean)}, {span(data, sd)}"
    mean, variance = fit.moments
    moments = f"{place(data, mean)}, {span(data, variance**0.5)}"
    yield "Mean, sd of the fit:", _UNKNOWN if fit.distribution.beyond.mass else moments
    if fit.distribution.continuous is not None:
        yield "Modes:", _modes(fit, peaks)
    yield "Log-likelihood:", f"{fit.llf:,.2f}"


def _modes(fit: Fit, peaks: Floats) -> str:
    modes = [place(fit.data, at) for at in peaks]
    if len(modes) > notes.MOST_LISTED:
        return f"{len(modes)} of them"
    heights = fit.pdf(fit.distribution.ppf(_LEVELS))
    is_flat = len(modes) == 1 and fit.density.max() < 1.05 * heights.min()
    return "none, since the curve is flat" if is_flat else ", ".join(modes) or _UNKNOWN


def _map_rows(fit: Fit) -> Iterator[Row]:
    transform = fit.plan.transform
    is_mapped = family_of(transform) != Identity()
    yield "Transformation:", purpose(transform) + CHOSEN * bool(fit.plan.family)
    if is_mapped:
        yield "Map:", transform.formula()
    if edges := _edges(fit, transform):
        yield "Edges:", edges
    if notes.can_show_q(fit) and not np.isnan(fit.q[1]):
        before = "infinite (a jump)" if fit.q[0] == np.inf else _q_text(fit.q[0])
        changed = is_mapped or not isfinite(fit.q[0])
        yield "Estimated Q:", f"{before} before, {_q_text(fit.q[1])} after" if changed else before
    yield "Estimator:", ESTIMATORS[fit.plan.degree]


def _edges(fit: Fit, transform: Transform) -> str:
    if not isinstance(transform, Reflected):
        return ""
    edges = zip(
        ("lower", "upper"), (transform.lower, transform.upper), transform.fades, strict=True
    )
    return ", ".join(
        f"{'soft ' * bool(fade)}{side} at {place(fit.data, at)}"
        for side, at, fade in edges
        if isfinite(at) and (at or not fit.plan.family or notes.stops_at_zero(fit))
    )


def _piece_rows(fit: Fit) -> Iterator[Row]:
    plan, data, estimate = fit.plan, fit.data, fit.distribution.continuous
    if plan.circle:
        estimate = plan.on_the_line(plan.read(data.sample))
    assert isinstance(estimate, Joined)
    yield "Transformation:", purpose(plan.transform) + CHOSEN * bool(plan.family)
    breaks = (
        f"a {kind} at {place(data, cut)}"
        for kind, cut in zip(estimate.breaks, estimate.cuts, strict=True)
    )
    yield "Parted by:", ", ".join(breaks)
    for i, (piece, share) in enumerate(zip(plan.pieces, estimate.shares, strict=True)):
        is_mapped, edges = family_of(piece.transform) != Identity(), _edges(fit, piece.transform)
        words = [f"{share * fit.distribution.share:.1%} of the mass"]
        words += [f"map {piece.transform.formula()}"] * is_mapped + [f"edges {edges}"] * bool(edges)
        words += [f"degree {piece.degree}", f"bandwidth {number(piece.bandwidth)}"]
        yield f"Piece {i + 1}:", "; ".join(words)
    yield "Kernel:", plan.kernel.name
    yield "Bandwidths chosen by:", method(plan)


def _q_text(q: float) -> str:
    return f"{q:.2f}" if q < 100 else "over 100"


def _bandwidth_rows(plan: Plan, data: Data) -> Iterator[Row]:
    selection = plan.selection
    scale = "" if family_of(plan.transform) == Identity() else " on the mapped scale"
    yield "Kernel:", plan.kernel.name
    width = number(plan.bandwidth) if scale else span(data, plan.bandwidth)
    yield "Bandwidth:", f"{width} (the kernel's standard deviation{scale})"
    yield "Chosen by:", method(plan)
    if len(selection.held_out):
        yield "Estimated from:", f"{plan.effective_size:,.0f} observations"
    if len(selection.candidates):
        low, high = selection.candidates[[0, -1]]
        yield "Candidates:", f"{len(selection.candidates)}, from {low:.3g} to {high:.3g}"
        yield (
            "Yatracos distance:",
            f"{selection.distance:.3g} (sampling noise {selection.noise:.2g})",
        )


def _of_groups(groups: GroupedFit[Fit], name: str, title: str) -> TextSummary:
    fits, quartiles = list(groups.members.values()), _LEVELS[1:-1]
    summary = TextSummary(title, list(notes.on_groups(groups)))
    count = count_row(sum(fit.data.nobs for fit in fits), groups.dropped)
    summary.add_table(
        [
            ("Variable:", name),
            count,
            *_unit_rows(fits[0].data),
            ("Kernel:", fits[0].plan.kernel.name),
        ]
    )
    rows = [
        [
            group_name(group),
            f"{fit.data.nobs:,}",
            f"{fit.data.size:,.0f}",
            *(_quantile(fit.data, value) for value in fit.quantiles(quartiles)),
            f"{fit.distribution.beyond.mass:.1%}",
            f"{fit.distribution.masses.sum():.0%}",
            short_name(fit.plan.transform),
            str(fit.plan.degree),
            number(fit.plan.bandwidth),
        ]
        for group, fit in groups.members.items()
    ]
    header = ["n", "Eff. n", "25%", "50%", "75%", "Beyond", "Atoms", "Map", "Degree", "Bandwidth"]
    idle = {
        "Eff. n": not any(fit.data.is_weighted for fit in fits),
        "Beyond": not any(fit.distribution.beyond.mass for fit in fits),
        "Atoms": not any(fit.distribution.atoms for fit in fits),
    }
    shown = [True, *(not idle.get(column) for column in header)]
    header, *rows = (list(compress(row, shown)) for row in [[groups.by, *header], *rows])
    summary.add_table(rows, header)
    return summary
