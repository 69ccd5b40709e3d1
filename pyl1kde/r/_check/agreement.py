"""The result of a check against R, with its summary and plot."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import isnan
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from pyl1kde._report.tables import TextSummary

_VERDICTS = {
    "differs": "the gap exceeds the tolerance, and R's bins do not explain it. A criterion with "
    "several minima or roots can cause this",
    "unresolved": "the gap exceeds the tolerance, but so does the error of R's finest bins over "
    "so wide a range",
}


@dataclass(frozen=True, eq=False, repr=False)
class Check(ABC):
    """What the checks of one variable and of several share."""

    nobs: int
    versions: dict[str, str]
    noise: float
    on_fit: str

    @property
    def conclusion(self) -> str:
        """The verdict in one line, with which the summary opens."""
        return "; ".join(filter(None, [self._on_agreement, self.on_fit])) + "."

    @property
    @abstractmethod
    def _on_agreement(self) -> str: ...

    @abstractmethod
    def summary(self, title: str = ...) -> TextSummary: ...

    def _begin_summary(self, title: str, notes: Iterable[str], *rows: list[str]) -> TextSummary:
        from pyl1kde._report.tables import TextSummary

        summary = TextSummary(title, list(notes))
        software = ", ".join(f"{name} {version}" for name, version in self.versions.items())
        first = [["Verdict:", self.conclusion], ["Observations:", f"{self.nobs:,}"]]
        summary.add_table([*first, ["Software:", software], *rows])
        return summary

    def __repr__(self) -> str:
        return str(self.summary())

    def _repr_html_(self) -> str:
        return self.summary().as_html()


@dataclass(frozen=True, eq=False, repr=False)
class Agreement(Check):
    """How our bandwidths and curves compare with R's on one sample.

    Attributes
    ----------
    nobs : int
        The number of observations.
    versions : dict
        The versions of R, ks and rpy2.
    frame : DataFrame
        A row per selector. ``ours``, ``r_default`` and ``r_converged`` are bandwidths, and ``gap``
        is ``ours / r_converged - 1``. ``distance`` is the held-out Yatracos distance, of
        which less is better, with its ``distance_se``. ``tolerance``, ``verdict``, our ``note`` and
        ``r_messages`` complete it. A fit that was given has the last row, "fit".
    kernels : DataFrame
        A row per kernel and R function. ``default_gap`` and ``gap`` are our curve's largest
        distance from R's default and converged curves, as a share of the peak.
    curves : DataFrame
        Our Gaussian estimate and those of R's ``density``, indexed by x.
    bw : float
        The bandwidth of all the curves, by the rule "nrd0".
    noise : float
        The standard error of a held-out share of 1/2, against which to read the distances.
    notes : tuple of str
        Cautions about the comparison as a whole.

    Notes
    -----
    A verdict is "agrees", "differs", "unresolved" (R's finest bins are too coarse to tell),
    "skipped" (too many data for R), "fails in R", "fails here", "both fail" or "not in R".
    """

    frame: pd.DataFrame
    kernels: pd.DataFrame
    curves: pd.DataFrame
    bw: float
    notes: tuple[str, ...] = ()

    @property
    def _on_agreement(self) -> str:
        verdicts = [*self.frame.verdict, *self.kernels.verdict]
        agreeing, wrong = (
            verdicts.count("agrees"),
            sum(map(verdicts.count, ("differs", "fails here"))),
        )
        if wrong:
            return f"Differs from R in {wrong} of {agreeing + wrong} comparisons"
        return f"Agrees with R in all {agreeing} comparisons that R can settle"

    @property
    def warnings(self) -> tuple[str, ...]:
        """R's warnings and errors, and the calls left out, each after the rows it concerns."""
        labels = [*self.frame.index, *(f"{name} ({kernel})" for kernel, name in self.kernels.index)]
        said = [*self.frame.r_messages, *self.kernels.r_messages]
        rows: dict[str, list[str]] = {}
        for label, messages in zip(labels, said, strict=True):
            for message in messages:
                rows.setdefault(message, []).append(label)
        return tuple(f"{', '.join(names)}: R's {message}" for message, names in rows.items())

    def summary(self, title: str = "Agreement with R") -> TextSummary:
        """Tabulate the selectors and the kernels, with R's warnings as notes."""
        summary = self._begin_summary(title, self._notes())
        summary.add_table(
            [
                [
                    row.Index,
                    *(_number(h, "#.5g") for h in (row.ours, row.r_default, row.r_converged)),
                    _number(row.gap, ".0e"),
                    row.verdict,
                    _number(row.distance, ".3f"),
                    _number(row.distance_se, ".3f"),
                ]
                for row in self.frame.itertuples()
            ],
            ["Selector", "Ours", "R default", "R converged", "Gap", "Verdict", "Distance", "SE"],
        )
        summary.add_table(
            [
                [*row.Index, _number(row.default_gap, ".0e"), _number(row.gap, ".0e"), row.verdict]
                for row in self.kernels.itertuples()
            ],
            ["Kernel", "R function", "Default gap", "Converged gap", "Verdict"],
        )
        return summary

    def _notes(self) -> Iterator[str]:
        yield (
            "Distance is the Yatracos distance from a held-out half, with the bandwidth chosen on "
            f"the other half. Less is better; sampling alone gives about {self.noise:.2g}."
        )
        yield (
            "A selector's gap is relative to converged R. A curve's is a share of its peak, at "
            f"bandwidth {self.bw:.4g}, leaving out jumps that fall between grid points."
        )
        verdicts = {*self.frame.verdict, *self.kernels.verdict}
        yield from (f'"{word}": {text}.' for word, text in _VERDICTS.items() if word in verdicts)
        yield from self.notes
        for note, rows in self.frame[self.frame.note != ""].groupby("note", sort=False):
            yield f"{', '.join(rows.index)}: {note}"
        yield from self.warnings

    def plot(self, fig: Figure | None = None) -> Figure:
        """Draw the bandwidths, their held-out distances and the Gaussian curves, side by side."""
        if fig is None:
            import matplotlib.pyplot as plt

            fig = plt.figure(figsize=(12, 4), layout="constrained")
        widths, distances, curves = fig.subplots(1, 3, width_ratios=[3, 2, 4])
        distances.sharey(widths)
        self._plot_bandwidths(widths)
        self._plot_distances(distances)
        self._plot_curves(curves)
        for ax in widths, distances, curves:
            ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)
        return fig

    def _plot_bandwidths(self, ax: Axes) -> None:
        from matplotlib.ticker import LogLocator, NullFormatter

        rows, frame = np.arange(len(self.frame)), self.frame
        ax.plot(frame.ours, rows, "o", color="C0", label="pyl1kde")
        ax.plot(frame.r_converged, rows, "o", color="k", mfc="none", ms=10, label="R, converged")
        ax.plot(frame.r_default, rows, "x", color="C1", label="R, default")
        ax.set_xscale("log", nonpositive="mask")
        ax.xaxis.set_major_formatter("{x:g}")
        ax.xaxis.set_minor_formatter(NullFormatter())
        low, high = ax.get_xlim()
        if high < 100 * low:
            ax.xaxis.set_major_locator(
                LogLocator(subs=(1, 2, 5) if high > 5 * low else (1, 1.5, 2, 3, 5, 7))
            )
        ax.set_yticks(rows, frame.index)
        ax.set(xlabel="Bandwidth", ylim=(len(rows) - 0.5, -0.5))
        ax.grid(axis="y", alpha=0.3)

    def _plot_distances(self, ax: Axes) -> None:
        ax.barh(
            np.arange(len(self.frame)),
            self.frame.distance,
            height=0.6,
            color="C0",
            xerr=self.frame.distance_se,
        )
        ax.axvline(self.noise, color="k", linestyle=":", label="Sampling noise")
        ax.set_xlabel("Held-out Yatracos distance")
        ax.tick_params(labelleft=False)

    def _plot_curves(self, ax: Axes) -> None:
        # Most of the points lie in the data's bulk, so their quantiles find it despite outliers.
        low, high = np.quantile(self.curves.index, [0.2, 0.7])
        curves = self.curves.loc[low - (high - low) : high + (high - low)]
        ax.plot(curves.ours, color="C0", linewidth=5, alpha=0.35, label="pyl1kde")
        ax.plot(curves.r_converged, color="k", linestyle=":", label="R, converged")
        ax.plot(curves.r_default, color="C1", linewidth=1, label="R, default")
        ax.set(xlabel=f"x (Gaussian kernel, bandwidth {self.bw:.4g})", ylabel="Density")
        ax.set_ylim(bottom=0)


def _number(value: float, style: str) -> str:
    return "" if isnan(value) else format(value, style).rstrip(".")
