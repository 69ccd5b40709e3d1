"""What a summary says of data that hold intervals: their kinds, and what they leave unknown."""

from collections.abc import Iterator

import numpy as np

from pyl1kde._infer.fit import Fit
from pyl1kde._report.rows import Row
from pyl1kde._report.scales import place


def rows(fit: Fit) -> Iterator[Row]:
    records, data, beyond = fit.data.layout.records, fit.data, fit.distribution.beyond
    is_open = np.isinf([records.low, records.high])
    kinds = {
        "exact": records.low == records.high,
        "in closed intervals": (records.low < records.high) & ~is_open.any(axis=0),
        "open below": is_open[0] & ~is_open[1],
        "open above": is_open[1],
    }
    counts = {kind: records.counts[which].sum() for kind, which in kinds.items()}
    yield "Rows:", ", ".join(f"{count:,.0f} {kind}" for kind, count in counts.items() if count)
    yield "Finite ends:", " to ".join(place(data, end) for end in fit.data.layout.finite_ends)
    if beyond.mass:
        sides = (beyond.below, "below", beyond.lower), (beyond.above, "above", beyond.upper)
        yield "Mass beyond the data:", _listed(fit, *sides)
    if extrapolated := _extrapolated(fit):
        yield "Extrapolated:", extrapolated


def notes(fit: Fit) -> Iterator[str]:
    yield (
        "Each interval keeps its share of the rows. Within it they are laid out by a smooth "
        "curve, so finer detail cannot be seen. The log-likelihood is that of the intervals."
    )
    if fit.distribution.beyond.mass:
        yield (
            "The data end in censoring. Where the mass beyond them lies is unknown, and so are the "
            "mean and the quantiles there."
        ) + " If the values have a lower bound, declare it to have that stretch filled." * bool(
            fit.distribution.beyond.below
        )
    if _extrapolated(fit):
        yield (
            "The data give the share of an open interval, but not its shape, which continues the "
            "trend before it. The mean, and any quantile there, rest on that guess."
        )


def _extrapolated(fit: Fit) -> str:
    records, beyond = fit.data.layout.records, fit.distribution.beyond
    low, high = np.array(fit.data.layout.finite_ends)[:, None]
    below = fit.distribution.cdf(low).item() * (np.isinf(records.low).any() and not beyond.below)
    above = fit.distribution.sf(high).item() * (np.isinf(records.high).any() and not beyond.above)
    return _listed(fit, (below, "below", low.item()), (above, "above", high.item()))


def _listed(fit: Fit, *sides: tuple[float, str, float]) -> str:
    data = fit.data
    return ", ".join(f"{100 * p:.3g}% {side} {place(data, at)}" for p, side, at in sides if p)
