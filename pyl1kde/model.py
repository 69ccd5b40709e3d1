"""The model: data with their weights, bounds and labels, ready to be fitted."""

import warnings
from collections.abc import Callable, Hashable, Iterable
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from pyl1kde._fit.fitting import Options, fit
from pyl1kde._sample.sample import Sample
from pyl1kde._select.bandwidth.paper import MinimumDistance
from pyl1kde._typing import Floats, Seed
from pyl1kde.data import Data
from pyl1kde.groups import GroupedResults, GroupWarning
from pyl1kde.inputs import as_column, complete_rows
from pyl1kde.joint.inputs import has_several_columns
from pyl1kde.joint.model import JointL1KDE
from pyl1kde.options import check_atoms, read_bounds, read_options, read_rng
from pyl1kde.progress import progress
from pyl1kde.results import FitWarning, L1KDEResults
from pyl1kde.transforms import Transform

if TYPE_CHECKING:
    from pyl1kde.formulas import Columns


class L1KDE(Data):
    """Kernel density estimation that aims at the least L1 error.

    Parameters
    ----------
    endog : array_like
        The observations. They are copied, and names and pandas labels are kept. A table of several
        columns makes a `JointL1KDE` instead. A Dask array or column is read once, and not kept.
    weights : array_like, optional
        Importance weights, one for each row. Only their ratios matter.
    bounds : (float or None, float or None), optional
        Limits that the variable cannot pass. The estimate has no mass outside them.
    missing : {"raise", "drop"}
        What to do about rows with a missing value or weight.

    Examples
    --------
    >>> x = np.random.default_rng(0).lognormal(size=1000)
    >>> res = L1KDE(x).fit()
    >>> round(res.cdf(1.0), 1)
    0.5
    """

    def __new__(cls, endog: Any = None, **options: Any) -> Any:
        return JointL1KDE(endog, **options) if has_several_columns(endog) else super().__new__(cls)

    @classmethod
    def from_formula(
        cls,
        formula: str,
        data: Any,
        subset: ArrayLike | None = None,
        *,
        weights: ArrayLike | str | None = None,
        bounds: Any = None,
        missing: Literal["raise", "drop"] = "drop",
    ) -> "L1KDE | JointL1KDE | GroupedL1KDE":
        """Make a model from a formula such as ``"~ income"`` or ``"~ np.log(income)"``.

        ``"~ income + age"`` makes a joint model, and ``"income ~ region"`` one whose ``fit`` fits
        each region.

        Parameters
        ----------
        formula : str
            The formula. Like any formula it can run code, so it must be trusted.
        data : DataFrame
            The columns that it names, from pandas, Polars or Arrow, or as a dict.
        subset : array_like, optional
            A mask, or the labels of the rows to use.
        weights : array_like or str, optional
            The weights, or the name of their column.
        bounds, missing
            As for the model, except that incomplete rows are dropped by default.

        Examples
        --------
        >>> from statsmodels.datasets import engel
        >>> L1KDE.from_formula("~ income", engel.load().data).endog_names
        'income'
        """
        from formulaic.utils.context import capture_context

        from pyl1kde.formulas import evaluate

        columns = evaluate(formula, data, subset, weights, capture_context(1))
        if columns.groups is not None:
            return GroupedL1KDE(columns, bounds, missing)
        model: L1KDE = cls(columns.endog, weights=columns.weights, bounds=bounds, missing=missing)
        model.terms = columns.terms
        return model

    def fit(
        self,
        *,
        bw: float | str | MinimumDistance | Callable[[Floats], float] = "yatracos",
        kernel: str | None = None,
        transform: Transform | str | None = "auto",
        degree: int | Literal["auto"] = "auto",
        adjust: float = 1.0,
        atoms: Iterable[float] | Literal["auto", "all"] | None = "auto",
        rng: Seed = 0,
    ) -> L1KDEResults:
        """Estimate the distribution.

        "auto" chooses a map and a degree only while `bw` and `transform` both have their defaults.
        Otherwise it means the textbook estimate: no map, and degree 0.

        Parameters
        ----------
        bw : str, float, MinimumDistance or callable
            The kernel's standard deviation on the transformed scale, or a rule for it:
            "yatracos", "nrd0", "nrd", "ucv", "bcv", "SJ", "SJ-dpi", "hns", "hpi", "hscv" or "l1".
            A callable gets the transformed values.
        kernel : str, optional
            "gaussian" (the default), "epanechnikov", "rectangular", "triangular", "biweight",
            "triweight", "cosine" or "optcosine".
        transform : str, Transform or None
            None for the data's own scale, "log", a map from `pyl1kde.transforms`, or a family
            whose parameters the data choose: "box-cox", "shifted-power", "ruppert-wand", "asinh",
            "logit", "probit", "arcsine" or "reflect". "auto" also chooses the family.
        degree : {"auto", 0, 2}
            0 is the plain kernel estimate. 2 is the local log-quadratic estimate, which has less
            bias and needs the Gaussian kernel.
        adjust : float
            A factor on the bandwidth.
        atoms : {"auto", "all"}, list of float or None
            The values to treat as point masses. "auto" finds them if `bw` is "yatracos".
        rng : int, Generator or None
            The source of the random splits. The default makes a fit repeatable.

        Returns
        -------
        L1KDEResults

        Examples
        --------
        >>> L1KDE([1.0, 2.5, 2.7, 4.0]).fit(bw=0.5, kernel="epanechnikov").pdf(10)
        0.0
        """
        options = read_options(
            self.bounds,
            bw=bw,
            kernel=kernel,
            transform=transform,
            degree=degree,
            adjust=adjust,
            atoms=atoms,
        )
        if isinstance(options.atoms, tuple) and options.atoms:
            check_atoms(options.atoms, self.sample)
        return _fitted(self, options, rng, "")


def _fitted(model: Data, options: Options, rng: Seed, prefix: str) -> L1KDEResults:
    res = L1KDEResults(model, *fit(model, options, read_rng(rng)))
    for doubt in res.plan.doubts:
        warnings.warn(prefix + doubt, FitWarning, stacklevel=3)
    return res


class GroupedL1KDE:
    """One variable split into groups, as ``L1KDE.from_formula("income ~ region", data)`` makes it.

    Attributes
    ----------
    models : dict
        The model of each group that has enough data for one.
    failures : dict
        What is wrong with each other group.
    """

    def __init__(self, columns: "Columns", bounds: Any, missing: Literal["raise", "drop"]) -> None:
        endog, groups, weights = columns.endog, columns.groups, columns.weights
        assert groups is not None
        if endog.shape[1] > 1:
            raise ValueError(
                f"formula can split only one variable into groups; got {list(endog.columns)}. "
                'Fit "~ a + b" to each group, with subset='
            )
        values = as_column(endog, "endog")
        complete = complete_rows(
            values, None if weights is None else weights.to_numpy(), missing, "endog"
        )
        keep = groups.notna().all(axis=1).to_numpy()
        if missing == "raise" and not keep.all():
            raise ValueError(f'{np.count_nonzero(~keep)} row(s) have no group; pass missing="drop"')
        keep = keep if complete is None else keep & complete
        self.bounds = read_bounds(bounds, values[keep], "endog")

        self.endog_names, self.group_names = str(endog.columns[0]), ", ".join(groups.columns)
        self.n_dropped = int(np.count_nonzero(~keep))
        self.models: dict[Hashable, L1KDE] = {}
        self.failures: dict[Hashable, str] = {}
        for key, members in groups.reset_index(drop=True).groupby(list(groups), observed=True):
            plain = tuple(part.item() if isinstance(part, np.generic) else part for part in key)
            group, rows = plain if len(key) > 1 else plain[0], members.index[keep[members.index]]
            try:
                part = None if weights is None else weights.iloc[rows]
                self.models[group] = L1KDE(endog.iloc[rows], weights=part, bounds=bounds)
                self.models[group].terms = columns.terms
            except ValueError as error:
                self.failures[group] = str(error)

    def fit(self, **options: Any) -> GroupedResults:
        """Fit each group with the options of `L1KDE.fit`, warning of any that cannot be fitted.

        The groups share one reading: which values are atoms, and whether the variable crosses zero.
        """
        given = L1KDE.fit.__kwdefaults__ | options  # type: ignore[operator]
        rng = given.pop("rng")
        shared = read_options(self.bounds, **given)
        fits, failures = {}, dict(self.failures)
        if self.models:
            values = np.concatenate([model.sample.values for model in self.models.values()])
            pooled = Sample(np.sort(values))
            if isinstance(shared.atoms, tuple):
                check_atoms(shared.atoms, pooled)
            shared = shared.shared_by_groups(pooled)
        for group in progress(self.models, "Fitting groups"):
            try:
                fits[group] = _fitted(self.models[group], shared, rng, f"group {group!r}: ")
            except ValueError as error:
                failures[group] = str(error)
        if not fits:
            raise ValueError(
                f"no group could be fitted: {next(iter(failures.values()), 'no rows')}"
            )
        for group, reason in failures.items():
            warnings.warn(f"group {group!r} was not fitted: {reason}", GroupWarning, stacklevel=2)
        return GroupedResults(fits, failures, self.endog_names, self.group_names, self.n_dropped)
