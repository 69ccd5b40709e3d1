"""The rows that the summaries of one variable and of several share."""

from collections.abc import Iterator

from pyl1kde._fit.joint import JointPlan
from pyl1kde._fit.plan import Plan
from pyl1kde._report.wording import number
from pyl1kde._sample.data import Data
from pyl1kde._sample.sample import Sample

Row = tuple[str, str]

CHOSEN = " (chosen from the data)"
ESTIMATORS = {0: "plain kernel estimate (degree 0)", 2: "local log-quadratic (degree 2)"}


def place(sample: Sample, value: float) -> str:
    """A value of the variable, with the digits to tell it from its neighbours."""
    low, high = sample.quantile([0.25, 0.75])
    return number(value, (high - low) / 50)


def count_row(nobs: int, dropped: int) -> Row:
    return "No. observations:", f"{nobs:,}" + f" ({dropped:,} missing dropped)" * bool(dropped)


def size_rows(data: Data) -> Iterator[Row]:
    yield count_row(data.nobs, data.dropped)
    if data.counts is not None:
        yield "Lines of the table:", f"{len(data.counts):,}"
    if data.is_weighted:
        yield "Effective size:", f"{data.size:,.1f} (weighted)"


def method(plan: Plan | JointPlan) -> str:
    return plan.selection.method + f", times {plan.adjust:g}" * (plan.adjust != 1)
