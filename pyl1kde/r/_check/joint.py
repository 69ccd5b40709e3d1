"""Check a joint density against ks, and put ks's bandwidth matrices beside ours."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations_with_replacement
from math import nan, sqrt
from typing import TYPE_CHECKING

import numpy as np

from pyl1kde._infer.joint_fit import JointFit
from pyl1kde._sample.data import Data, read_data
from pyl1kde._typing import Floats
from pyl1kde.bandwidths import bw_yatracos
from pyl1kde.r._check import session
from pyl1kde.r._check.agreement import Check
from pyl1kde.r._check.held_out import standard_error, verdict_on_fit
from pyl1kde.r._check.joint_held_out import held_out, plain_fit

if TYPE_CHECKING:
    import pandas as pd

    from pyl1kde._report.tables import TextSummary

TOLERANCE = 1e-3

_SELECTOR = "function(x, d) ks::{}(matrix(x, ncol = d))"
_KDE = """function(x, points, H, d) {
    points <- matrix(points, ncol = d)
    ks::kde(matrix(x, ncol = d), matrix(H, d), eval.points = points, binned = FALSE)$estimate
}"""
_POINTS = 300


@dataclass(frozen=True, eq=False, repr=False)
class JointAgreement(Check):
    """How our joint estimate and bandwidth matrix compare with those of ks on one sample.

    Attributes
    ----------
    names : list of str
        The variables.
    H : dict
        The matrices by "yatracos", "Hpi" and "Hns", for the plain estimate. One that ks could not
        give is NaN.
    distances : dict
        Each rule's Yatracos distance from a held-out half, as a mean over splits. Less is better.
        A fit that was given is under "fit".
    distance_se : dict
        Their standard errors.
    noise : float
        The standard error of a held-out share of 1/2, against which to read the distances.
    gap : float
        Our density's largest distance from ``ks::kde(binned = FALSE)`` at our H, over the peak.
    warnings : tuple of str
        R's warnings and errors, and the calls left out.
    """

    names: list[str]
    H: dict[str, Floats]
    distances: dict[str, float]
    distance_se: dict[str, float]
    gap: float
    warnings: tuple[str, ...]

    @property
    def verdict(self) -> str:
        """Whether the density "agrees" with ks, "differs", or "fails in R"."""
        if np.isnan(self.gap):
            return "fails in R"
        return "agrees" if self.gap <= TOLERANCE else "differs"

    @property
    def _on_agreement(self) -> str:
        return {"agrees": "Agrees with ks", "differs": "Differs from ks"}.get(
            self.verdict, "ks fails"
        )

    @property
    def frame(self) -> "pd.DataFrame":
        """A row per rule, with the entries of its H and its distance. A given fit has the last."""
        import pandas as pd

        pairs = list(combinations_with_replacement(range(len(self.names)), 2))
        columns = [f"H[{self.names[i]}, {self.names[j]}]" for i, j in pairs]
        rows = [[H[pair] for pair in pairs] for H in self.H.values()]
        table = pd.DataFrame(rows, list(self.H), columns).reindex(list(self.distances))
        return table.rename_axis("selector").assign(
            distance=self.distances, distance_se=self.distance_se
        )

    def summary(self, title: str = "Agreement with R") -> "TextSummary":
        """Tabulate the check and the matrices, with R's warnings as notes."""
        notes = [
            "The rules give plain Gaussian estimates, without maps, bounds or weights."
            + " The fit makes its own choices again on each half." * ("fit" in self.distances),
            "Distance is the Yatracos distance from a held-out half, with H chosen on the other "
            f"half. Less is better; sampling alone gives about {self.noise:.2g}.",
        ]
        check = f"{self.verdict} (gap {self.gap:.0e} of the peak, at our H)"
        summary = self._begin_summary(title, [*notes, *self.warnings], ["ks::kde:", check])
        summary.add_table(
            [
                [label, *("" if np.isnan(x) else f"{x:.4g}" for x in column)]
                for label, column in self.frame.items()
            ],
            ["Selector", *self.distances],
        )
        return summary


def check_joint(given: Data | JointFit, rng: np.random.Generator) -> JointAgreement:
    """`pyl1kde.r.cross_validate` for several variables."""
    plan, given = (given.plan, given.data) if isinstance(given, JointFit) else (None, given)
    data, names = read_data(given.rows, joint=True), given.names
    versions, rows = session.versions(), data.cloud.points.T
    messages: list[str] = []
    matrices = dict(_matrices(rows, messages))

    fit = plain_fit(rows, matrices["yatracos"], rng)
    points, matrix = fit.draws(_POINTS, rng), fit.plan.bandwidth
    reply = session.call(_KDE, rows.T.ravel(), points.T.ravel(), matrix.ravel(), len(names))
    messages += _conditions("kde", reply)
    ours = fit.at(fit.distribution.pdf, points)
    gap = nan if reply.error else np.abs(ours - reply.values).max() / reply.values.max()

    scores, held = held_out(data, lambda seen: dict(_matrices(seen, [])).values(), plan, rng)
    rules = [*matrices, "fit"] if plan else list(matrices)
    return JointAgreement(
        nobs=len(rows),
        on_fit=verdict_on_fit(scores[:, -1], scores[:, :-1], rules) if plan else "",
        names=list(names),
        versions=versions,
        H=matrices,
        distances=dict(zip(rules, scores.mean(axis=0).tolist(), strict=True)),
        distance_se=dict(zip(rules, standard_error(scores).tolist(), strict=True)),
        noise=0.5 / sqrt(held),
        gap=float(gap),
        warnings=tuple(messages),
    )


def _matrices(rows: Floats, messages: list[str]) -> Iterator[tuple[str, Floats]]:
    """Each rule's matrix. Whatever R has to say is added to `messages`."""
    n, d = rows.shape
    absent = np.full((d, d), nan)
    try:
        ours = np.asarray(bw_yatracos(rows))
    except ValueError:
        # Half of a tiny sample can have too few rows, or a constant column.
        ours = absent
    yield "yatracos", ours
    for rule in ("Hpi", "Hns"):
        if rule == "Hpi" and (d > 6 or (d > 4 and n > 2000)):
            messages.append("Hpi: skipped, being slow on so many rows and columns")
            yield rule, absent
            continue
        reply = session.call(_SELECTOR.format(rule), rows.T.ravel(), d)
        messages += _conditions(rule, reply)
        matrix = absent if reply.error else reply.values.reshape(d, d)
        yield rule, matrix if reply.error or np.linalg.det(matrix) > 0 else absent


def _conditions(name: str, reply: session.Reply) -> list[str]:
    return [f"{name}: R's call {text}" for text in reply.conditions]
