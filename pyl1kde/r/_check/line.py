"""Run our bandwidth rules and kernel estimates beside R's, on the user's own data."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from math import nan, sqrt
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyl1kde._estimate.kernels import GAUSSIAN, get_kernel
from pyl1kde._fit.fitting import fit
from pyl1kde._fit.planning import Options
from pyl1kde._infer.fit import Fit
from pyl1kde._input.queries import at_points
from pyl1kde._input.scalars import as_positive
from pyl1kde._sample.data import Data, read_data, read_sample
from pyl1kde._sample.reading import Recording, read
from pyl1kde._sample.sample import Sample
from pyl1kde._sample.sketch import draws
from pyl1kde._select.bandwidth.classical import INFLATED, select
from pyl1kde._select.bandwidth.scale import inflation
from pyl1kde._select.bandwidth.selection import Selection
from pyl1kde._typing import WHOLE_LINE, Floats
from pyl1kde.bandwidths import bw_yatracos
from pyl1kde.r._check import session
from pyl1kde.r._check.agreement import Agreement
from pyl1kde.r._check.held_out import held_out, like, plain, standard_error, verdict_on_fit
from pyl1kde.r._check.references import CURVES, SELECTORS, Reference

_RULES = (*SELECTORS, "l1", "yatracos")
_MOST_DRAWN = 20_000
_DRAWN = "The rows are not at hand, so these are random draws from their sketch or table."
# The spacing, in bandwidths, at which our rectangular estimate is tabulated.
_OUR_CELL = 1 / 512


def check_line(x: ArrayLike | Fit, rng: np.random.Generator) -> Agreement:
    """`pyl1kde.r.cross_validate` for one variable."""
    import pandas as pd

    plan = x.plan if isinstance(x, Fit) else None
    notes = [_DRAWN] * (isinstance(x, Fit) and _is_drawn(x.data))
    if isinstance(x, Fit):
        x = _rows(x.data, rng)
    sample = read_sample(x)
    values, data = sample.values, read(sample, "auto", WHOLE_LINE)
    versions = session.versions()

    rows = [_selector_row(rule, values) for rule in _RULES]
    rivals: list[Callable[[Floats], Options]] = [partial(_plain_by, rule) for rule in _RULES]
    steps, on_fit = np.full(len(values), data.habits.step), ""
    if plan:
        rows.append({"selector": "fit", "verdict": "not in R", "note": "", "r_messages": ()})
        rivals.append(lambda _: like(plan))
        steps[np.isin(values, plan.atoms)] = 0
    distances = held_out(values, steps, rivals, rng)
    if plan:
        on_fit = verdict_on_fit(distances[:, -1], distances[:, :-1], _RULES)
    frame = pd.DataFrame(rows).set_index("selector")
    for name, column in (
        ("distance", distances.mean(0)),
        ("distance_se", standard_error(distances)),
    ):
        frame.insert(frame.columns.get_loc("note"), name, column)

    h = frame.loc["nrd0", "ours"]
    points = _points(values, h)
    kernels, curves = zip(*_kernel_rows(values, points, h), strict=True)
    return Agreement(
        nobs=len(values),
        versions=versions,
        frame=frame,
        on_fit=on_fit,
        kernels=pd.DataFrame(kernels).set_index(["kernel", "reference"]),
        curves=pd.DataFrame(curves[1], index=pd.Index(points, name="x")),
        bw=float(h),
        noise=0.5 / sqrt(len(values) // 2),
        notes=(*notes, *_cautions(sample, data, plan is not None)),
    )


def _rows(data: Data, rng: np.random.Generator) -> Floats:
    if data.has_intervals:
        raise ValueError("this needs exact rows, since R's estimators take no intervals")
    if _is_drawn(data):
        return draws(data.sample, min(data.nobs, _MOST_DRAWN), rng)
    return data.sample.singly().values


def _is_drawn(data: Data) -> bool:
    return len(data.rows) < data.nobs > _MOST_DRAWN or not len(data.rows)


def _plain_by(rule: str, x: Floats) -> Options:
    return plain(as_positive(_select(rule, x).bandwidth, "bw"))


def _select(rule: str, x: Floats) -> Selection:
    """A rule's choice; NaN, with the reason as a note, if it has none."""
    try:
        if rule == "yatracos":
            return Selection(float(bw_yatracos(x)), rule)
        return select(rule, read_sample(x), GAUSSIAN)
    except ValueError as error:
        return Selection(nan, rule, notes=(f"No value: {error}.",))


def _selector_row(rule: str, x: Floats) -> dict[str, Any]:
    ours = _select(rule, x)
    row, note = {"selector": rule, "ours": ours.bandwidth}, " ".join(ours.notes)
    if rule not in SELECTORS:
        return row | {"verdict": "not in R", "note": note, "r_messages": ()}
    reference = SELECTORS[rule]
    replies = reference.run(x)
    default, converged = (_answer(reply) for reply in replies)
    # bw.nrd gives 0 where it has no answer.
    gap = ours.bandwidth / converged[0] - 1 if converged[0] > 0 else nan
    verdict = _verdict(reference, replies[1], gap, float(np.ptp(x)) / ours.bandwidth)
    if np.isnan(ours.bandwidth):
        verdict = "fails here" if converged[0] > 0 else "both fail"
    return row | {
        "r_default": default[0],
        "r_converged": converged[0],
        "gap": gap,
        "tolerance": reference.tolerance,
        "verdict": verdict,
        "note": note,
        "r_messages": tuple(_messages(reference, *replies)),
    }


def _kernel_rows(
    x: Floats, points: Floats, h: float
) -> Iterator[tuple[dict[str, Any], dict[str, Floats]]]:
    """For each kernel and reference, the row that compares the curves, and the curves."""
    data, rng = read_data(x), np.random.default_rng(0)
    for kernel, reference in CURVES:
        options = replace(plain(h), kernel=get_kernel(kernel))
        ours = np.asarray(at_points(fit(data, options, rng)[1].pdf, points))
        replies = reference.run(x, points, h, kernel)
        default, converged = (_answer(reply) for reply in replies)
        # R's grid reaches 7 bandwidths past the data.
        span = float(np.ptp(x)) / h + 14
        cell = max(span / reference.bins, _OUR_CELL)
        # Jumps between R's grid points are excused, unless the grid is so coarse that all would be.
        slack = _jumps(x, points, h, cell) if kernel == "rectangular" and cell < 0.01 else 0
        gap = np.max(np.abs(ours - converged) - slack) / ours.max()
        row = {
            "kernel": kernel,
            "reference": reference.name,
            "default_gap": np.max(np.abs(ours - default)) / ours.max(),
            "gap": gap,
            "tolerance": reference.tolerance,
            "verdict": _verdict(reference, replies[1], gap, span),
            "r_messages": tuple(_messages(reference, *replies)),
        }
        yield row, {"ours": ours, "r_default": default, "r_converged": converged}


def _points(x: Floats, h: float) -> Floats:
    """Where to compare curves: across the range, and also where the data are dense."""
    low, high = np.quantile(x, [0.05, 0.95])
    bulk = np.linspace(low - 3 * h, high + 3 * h, 384)
    return np.union1d(bulk, np.linspace(x[0] - 3 * h, x[-1] + 3 * h, 128))


def _jumps(x: Floats, points: Floats, h: float, cell: float) -> Floats:
    """The rectangular estimate's jumps within two cells, which a grid cannot place."""
    half = get_kernel("rectangular").half_width * h
    edges = points + np.array([[-half], [half]])
    near = np.searchsorted(x, edges + 2 * cell * h) - np.searchsorted(x, edges - 2 * cell * h)
    return np.asarray(near.sum(axis=0) / (2 * half * len(x)))


def _answer(reply: session.Reply | None) -> Floats:
    """R's numbers, or one NaN."""
    return np.array([nan]) if reply is None or reply.error else reply.values


def _verdict(reference: Reference, reply: session.Reply | None, gap: float, span: float) -> str:
    """Judge a gap from converged R, for data that span `span` bandwidths."""
    if reply is None:
        return "skipped"
    if np.isnan(gap):
        return "fails in R"
    if abs(gap) <= reference.tolerance:
        return "agrees"
    # Binning moves a point by up to one bin, which can explain a gap of that many bandwidths.
    return "unresolved" if min(abs(gap), 1) <= span / reference.bins else "differs"


def _messages(
    reference: Reference, default: session.Reply, converged: session.Reply | None
) -> Iterator[str]:
    skipped = [f"was skipped, being slow above n = {reference.limit:,.0f}"]
    first, second = default.conditions, skipped if converged is None else converged.conditions
    for text in first:
        yield f"call {text}" if text in second else f"default call {text}"
    yield from (f"converged call {text}" for text in second if text not in first)


def _cautions(sample: Sample, data: Recording, fitted: bool) -> Iterator[str]:
    if fitted:
        yield (
            'The row "fit" repeats the fit\'s choices on each half. The others are plain '
            "estimates, without its map or bounds. None uses weights."
        )
    if inflation(sample) > INFLATED:
        yield (
            "Outliers dominate the standard deviation. Where ucv or bcv stopped at an end of R's "
            "default range, both we and converged R searched again in a range set by the quartiles."
        )
    if step := data.habits.step:
        yield f"Held-out values were spread over {step:.3g}, the step they are rounded to."
    if data.atoms or data.habits.repeated:
        yield (
            "Some values repeat more than rounding explains. That rewards a bandwidth for "
            "reproducing them, so distrust a small distance at a very small bandwidth."
        )
