"""What the kinds of result have in common."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar

from pyl1kde._infer.bootstrap import REPLICATES
from pyl1kde._infer.fit import Fit
from pyl1kde._infer.joint_fit import JointFit
from pyl1kde._infer.records import AnyFit, GroupedFit
from pyl1kde._input.frames import labelled, row_labels
from pyl1kde._input.intervals import as_ends
from pyl1kde._input.queries import Values
from pyl1kde._input.scalars import read_rng
from pyl1kde._input.variable import read_intervals
from pyl1kde._sample.given import Conditioned
from pyl1kde._store import json_files
from pyl1kde._store.plain import Keep
from pyl1kde._typing import Seed
from pyl1kde.results.bootstrap import Bootstrap, bootstrap

if TYPE_CHECKING:
    from pyl1kde._report.tables import TextSummary

Record = TypeVar("Record", bound=AnyFit, covariant=True)
Ungrouped = TypeVar("Ungrouped", bound=Fit | JointFit)


@dataclass(frozen=True, eq=False, repr=False)
class Results(Generic[Record]):
    """The base of `L1KDEResults`, `JointResults` and `GroupedResults`. Each can be pickled.

    Attributes
    ----------
    load : function
        The same as `pyl1kde.load`.
    """

    _fit: Record
    # Loading makes a model, which results cannot import, so pyl1kde.files sets this.
    load: ClassVar[Callable[[str | PathLike[str]], "Results[Any]"]]

    def save(
        self, fname: str | PathLike[str], remove_data: bool = False, *, row_labels: bool = False
    ) -> None:
        """Write the fit as JSON, which `pyl1kde.load` opens without running code.

        Parameters
        ----------
        fname : str or path
            The file. If writing fails, an earlier file of this name is left as it was.
        remove_data : bool
            Leave the rows out, and keep only the distribution. A summary, bands and tests need
            the rows, and so does a joint fit of degree 0.
        row_labels : bool
            Also write the pandas labels of the rows.
        """
        json_files.write(self._fit, fname, Keep(rows=not remove_data, labels=row_labels))

    def summary(
        self, yname: str | Sequence[str] | None = None, *, title: str | None = None
    ) -> "TextSummary":
        """A statsmodels ``Summary`` of the sample, the choices that were made, and any doubts.

        `yname` renames the variable; for a joint fit it is a list. Groups get a row each.

        Examples
        --------
        >>> from pyl1kde import L1KDE
        >>> text = L1KDE([0.0, 2.0]).fit(bw=1.0).summary("height").as_text()
        >>> text.splitlines()[2].split()
        ['Variable:', 'height']
        """
        from pyl1kde._report.summary import summarise

        return summarise(self._fit, yname, title)

    @property
    def _has_summary(self) -> bool:
        fit: AnyFit = self._fit
        members = fit.members.values() if isinstance(fit, GroupedFit) else [fit]
        return all(isinstance(f.data, Conditioned) or not f.data.is_removed for f in members)

    def __str__(self) -> str:
        return str(self.summary()) if self._has_summary else repr(self)

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        from html import escape

        return self.summary().as_html() if self._has_summary else f"<pre>{escape(repr(self))}</pre>"


@dataclass(frozen=True, eq=False, repr=False)
class DistributionResults(Results[Ungrouped]):
    """One fitted distribution, of one variable or several."""

    @property
    def kernel(self) -> str:
        """The kernel's name."""
        return self._fit.plan.kernel.name

    @property
    def degree(self) -> int:
        """0 for the plain kernel estimate, 2 for the local log-quadratic one."""
        return self._fit.plan.degree

    @property
    def nobs(self) -> float:
        """The number of complete rows with a positive weight."""
        return float(self._fit.data.nobs)

    @property
    def nobs_effective(self) -> float:
        """Kish's effective sample size, which is `nobs` if the weights are equal."""
        return self._fit.data.size

    @property
    def llf(self) -> float:
        """The log likelihood of the data, with the weights scaled to a mean of 1."""
        return self._fit.llf

    def predict(self, exog: Any = None) -> Values:
        """The density at the data, or at new points. A frame gives them by name or formula."""
        return self._fit.at(self._fit.distribution.pdf, self._fit.data.points(exog), "exog")

    def bootstrap(
        self, statistic: Callable[[Self], Any], *, resamples: int = REPLICATES, rng: Seed = 0
    ) -> Bootstrap:
        """Intervals for any numbers that `statistic` computes from a fit's distribution.

        Each resample gives the observations random weights. It keeps the fit's model and choices,
        so a statistic of those does not vary. There may be 20 to 100,000 `resamples`.

        Examples
        --------
        >>> from pyl1kde import L1KDE
        >>> import numpy as np
        >>> res = L1KDE(np.random.default_rng(0).exponential(size=500)).fit()
        >>> res.bootstrap(lambda fit: fit.sf(1.0)).conf_int().round(1)
        array([0.4, 0.5])
        """
        if not callable(statistic):
            raise TypeError(f"statistic must be a function of a fit; got {statistic!r}")
        return bootstrap(
            self._fit, lambda fit: statistic(replace(self, _fit=fit)), resamples, read_rng(rng)
        )

    def loglikeobs(self, exog: Any = None) -> Values:
        """Each row's log likelihood: the log mass at an atom, and the log density elsewhere.

        Rows are given as for `predict`. With none, the result is the terms of `llf`, so it sums to
        that, and each is multiplied by its row's weight and count. An interval's term is the
        log of its probability.

        Examples
        --------
        >>> from pyl1kde import L1KDE
        >>> import numpy as np
        >>> np.exp(L1KDE([0, 0, 0, 1]).fit(atoms="all").loglikeobs([0, 1, 2]))
        array([0.75, 0.25, 0.  ])
        """
        fit, data = self._fit, self._fit.data
        given = None if exog is None else data.variables(exog, "exog", convert=False)
        pairs = data.rows if exog is None and data.has_intervals else None
        if (ends := as_ends(given, "exog")) is not None:
            pairs = read_intervals(ends, data.units)
        if pairs is not None and isinstance(fit, Fit):
            labels = (
                data.labels
                if exog is None
                else row_labels(exog if hasattr(exog, "columns") else given)
            )
            terms: Any = labelled(fit.interval_terms(pairs), labels)
        else:
            terms = fit.at(fit.distribution.log_likelihoods, data.points(exog), "exog")
        return data.weighted(terms) if exog is None else terms
