"""The summary of a conditional distribution, which has no sample to describe."""

from collections.abc import Iterator, Sequence

import numpy as np

from pyl1kde._infer.fit import Fit
from pyl1kde._infer.joint_fit import JointFit
from pyl1kde._report.notes import MOST_LISTED
from pyl1kde._report.rows import ESTIMATORS, Row
from pyl1kde._report.tables import TextSummary
from pyl1kde._report.wording import number
from pyl1kde._sample.given import Conditioned

_LEVELS = np.array([0.05, 0.25, 0.5, 0.75, 0.95])


def of_conditional(fit: Fit | JointFit, names: Sequence[str], title: str) -> TextSummary:
    data = fit.data
    assert isinstance(data, Conditioned)
    notes = ["This is a slice of a joint fit, whose summary gives the maps and bandwidths."]
    if data.nearby < 30:
        notes.insert(0, "Few observations lie near the condition, so trust no detail.")
    summary = TextSummary(title, notes)
    margins = [fit] if isinstance(fit, Fit) else list(map(fit.marginal, range(len(names))))
    summary.add_table(
        [
            ("Variable" + "s" * (len(names) > 1) + ":", ", ".join(names)),
            ("Given:", data.given),
            ("No. observations:", f"{data.nobs:,} in the joint fit"),
            ("Near the condition:", f"about {max(float(f'{data.nearby:.2g}'), 1):,.0f}"),
            ("Estimator:", ESTIMATORS[fit.plan.degree]),
            *(row for name, each in zip(names, margins, strict=True) for row in _rows(name, each)),
        ]
    )
    summary.add_table(
        [[name, *_numbers(each)] for name, each in zip(names, margins, strict=True)],
        ["Variable", "Mean", "Sd", *(f"{level:.0%}" for level in _LEVELS)],
    )
    return summary


def atoms_in_words(atoms: dict[float, float]) -> str:
    """The largest atoms, with their probabilities."""
    shown = sorted(sorted(atoms, key=atoms.__getitem__)[-MOST_LISTED:])
    words = ", ".join(f"{value:.10g} ({atoms[value]:.1%})" for value in shown)
    return words + f", and {len(atoms) - len(shown):,} more" * (len(atoms) > len(shown))


def _rows(name: str, fit: Fit) -> Iterator[Row]:
    if fit.distribution.atoms:
        yield f"Atoms of {name}:", atoms_in_words(fit.distribution.atoms)
    if len(modes := fit.modes()[:, 0]):
        yield f"Modes of {name}:", ", ".join(number(at, _resolution(fit)) for at in modes)


def _resolution(fit: Fit) -> float:
    return float(np.ptp(fit.distribution.ppf(_LEVELS[[1, 3]]))) / 50


def _numbers(fit: Fit) -> list[str]:
    (mean, variance), step = fit.moments, _resolution(fit)
    quantiles = (number(x, step) for x in fit.distribution.ppf(_LEVELS))
    return [number(mean, step), number(variance**0.5), *quantiles]
