"""The models: data with their weights, bounds and labels, ready to be fitted."""

import warnings
from collections.abc import Callable, Hashable, Iterable, Mapping
from inspect import signature
from types import MappingProxyType
from typing import Any, Literal, cast

import numpy as np  # noqa: F401
from numpy.typing import ArrayLike

from pyl1kde._cautions import GroupWarning, warn_of_counts, warn_of_doubts
from pyl1kde._fit.fitting import fit
from pyl1kde._fit.options import check_atoms, read_joint_options, read_options, read_shared_options
from pyl1kde._infer.fit import Fit
from pyl1kde._infer.joint_fit import JointFit
from pyl1kde._infer.records import AnyFit, GroupedFit
from pyl1kde._input.arrays import has_several_columns
from pyl1kde._input.intervals import Ends
from pyl1kde._input.scalars import read_rng
from pyl1kde._input.times import Duration
from pyl1kde._sample.chunks import Reading, is_chunked
from pyl1kde._sample.data import Data, read_data
from pyl1kde._sample.groups import Groups, read_selected
from pyl1kde._select.bandwidth.paper import MinimumDistance
from pyl1kde._typing import Floats, Seed
from pyl1kde.results import (
    AnyResults,
    GroupedJointResults,
    GroupedResults,
    JointResults,
    L1KDEResults,
    Model,
)
from pyl1kde.transforms import Transform


class L1KDE(Model[L1KDEResults]):
    """Kernel density estimation that aims at the least L1 error.

    Parameters
    ----------
    endog : array_like
        The observations. They are copied, and names and pandas labels are kept. A table of several
        columns makes a `JointL1KDE`. A Dask array or column is read once, and not kept. A column of
        pandas intervals, as ``pd.cut`` gives, is read as `from_intervals` reads its ends. Dates and
        durations come back as such, with a density per day for dates and per second for durations.
    weights : array_like, optional
        Importance weights, one for each row. Only their ratios matter.
    freq_weights : array_like, optional
        The whole number of times that each row occurs. The fit is that of the repeated rows.
    bounds : (float or None, float or None), optional
        Limits that the variable cannot pass. The estimate has no mass outside them.
    period : float, duration or a pair of them, optional
        The length of one turn of periodic data, such as 360, or its ends, such as (-180, 180).
    missing : {"raise", "drop"}
        What to do about rows with a missing value or weight.

    Examples
    --------
    >>> x = np.random.default_rng(0).lognormal(size=1000)
    >>> res = L1KDE(x).fit()
    >>> round(res.cdf(1.0), 1)
    0.5
    """

    def __new__(cls, endog: object = None, **options: object) -> "L1KDE":
        return object.__new__(JointL1KDE if cls is L1KDE and has_several_columns(endog) else cls)

    def __init__(
        self,
        endog: ArrayLike,
        *,
        weights: ArrayLike | None = None,
        freq_weights: ArrayLike | None = None,
        bounds: Any = None,
        period: Any = None,
        missing: Literal["raise", "drop"] = "raise",
    ) -> None:
        is_joint = isinstance(self, JointL1KDE)
        super().__init__(read_data(endog, weights, bounds, missing, is_joint, freq_weights, period))
        warn_of_counts(self._data)

    @staticmethod
    def _holding(data: Data) -> "L1KDE":
        model = object.__new__(JointL1KDE if data.is_joint else L1KDE)
        Model.__init__(model, data)
        return model

    @classmethod
    def from_intervals(
        cls,
        lower: ArrayLike,
        upper: ArrayLike,
        weights: ArrayLike | None = None,
        freq_weights: ArrayLike | None = None,
        bounds: Any = None,
        *,
        missing: Literal["raise", "drop"] = "raise",
    ) -> "L1KDE":
        """Make a model of values that are known only to lie in intervals, which may overlap.

        Parameters
        ----------
        lower, upper : array_like
            The ends. Equal ends are an exact value, and an infinite end is a censored one.
            Among dates or durations, NaT at one end stands for infinity.
        weights, freq_weights, bounds, missing
            As for the model. The counts of brackets or of a histogram are `freq_weights`.

        Examples
        --------
        >>> edges = [0, 10, 20, 40, 80, float("inf")]
        >>> counts = [90, 260, 370, 220, 60]
        >>> model = L1KDE.from_intervals(edges[:-1], edges[1:], freq_weights=counts)
        >>> round(model.fit().cdf(20), 2)
        0.35
        """
        data = read_data(Ends(lower, upper), weights, bounds, missing, freq_weights=freq_weights)
        warn_of_counts(data)
        return cls._holding(data)

    @classmethod
    def from_formula(
        cls,
        formula: str,
        data: Any,
        subset: ArrayLike | None = None,
        *,
        weights: ArrayLike | str | None = None,
        freq_weights: ArrayLike | str | None = None,
        bounds: Any = None,
        period: Any = None,
        missing: Literal["raise", "drop"] = "drop",
    ) -> "L1KDE | GroupedL1KDE":
        """Make a model from a formula such as ``"~ income"`` or ``"~ np.log(income)"``.

        ``"~ income + age"`` makes a joint model, and ``"income ~ region"`` or
        ``"income + age ~ region"`` one whose ``fit`` fits each region.

        Parameters
        ----------
        formula : str
            The formula. Like any formula it can run code, so it must be trusted.
        data : DataFrame
            The columns that it names, from pandas, Polars, Arrow or Dask, or as a dict.
        subset : array_like, optional
            A mask, or the labels of the rows to use.
        weights, freq_weights : array_like or str, optional
            As for the model, or the name of their column.
        bounds, period, missing
            As for the model, except that incomplete rows are dropped by default.

        Examples
        --------
        >>> from statsmodels.datasets import engel
        >>> L1KDE.from_formula("~ income", engel.load().data).endog_names
        'income'
        """
        from formulaic.utils.context import capture_context

        from pyl1kde._input.formulas import evaluate
        from pyl1kde._sample.partitions import read_partitions

        found: Data | Groups
        if is_chunked(data):
            beside = {"subset": subset, "weights": weights, "freq_weights": freq_weights}
            how = Reading(bounds, period, missing)
            found = read_partitions(formula, data, beside, how, capture_context(1))
        else:
            columns = evaluate(formula, data, subset, weights, freq_weights, capture_context(1))
            found = read_selected(columns, bounds, missing, period)
        if isinstance(found, Groups):
            warn_of_counts(*found.members.values())
            return GroupedL1KDE(found)
        warn_of_counts(found)
        return cls._holding(found)

    def fit(
        self,
        *,
        bw: float | Duration | str | MinimumDistance | Callable[[Floats], float] = "yatracos",
        kernel: str | None = None,
        transform: Transform | str | None = "auto",
        degree: int | Literal["auto"] = "auto",
        adjust: float = 1.0,
        atoms: Iterable[Any] | Literal["auto", "all"] | None = "auto",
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
            A callable gets the transformed values. Dates and durations also take a duration.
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
        data = self._data
        options = read_options(data, bw, kernel, transform, degree, adjust, atoms)
        if isinstance(options.atoms, tuple) and options.atoms:
            check_atoms(options.atoms, data.sample, data.units)
        record = Fit(data, *fit(data, options, read_rng(rng)))
        warn_of_doubts(record)
        return L1KDEResults(record, self)


class JointL1KDE(L1KDE):
    """The joint density of 2 to 8 variables. `L1KDE` makes one when it is given several columns.

    The parameters are those of `L1KDE`. `endog` has a row for each observation, and `bounds` is
    one pair for all columns, a list with a pair or None for each, or a dict by column.

    Examples
    --------
    >>> x = np.random.default_rng(0).lognormal(size=(1000, 2))
    >>> round(JointL1KDE(x).fit().pdf([1, 1]), 1)
    0.2
    """

    def fit(  # type: ignore[override]
        self,
        *,
        bw: ArrayLike | MinimumDistance | Callable[[Floats], ArrayLike] = "yatracos",
        kernel: str | None = None,
        transform: Any = "auto",
        degree: int | Literal["auto"] = "auto",
        adjust: float = 1.0,
        atoms: Any = "auto",
        rng: Seed = 0,
    ) -> JointResults:
        """Estimate the distribution. The options are those of `L1KDE.fit`.

        Parameters
        ----------
        bw : str, float, array_like, MinimumDistance or callable
            On the transformed scale: the kernel's standard deviation, one for each variable, or
            its covariance matrix H. Or a rule: "yatracos" or "hns". A callable gets the
            transformed rows.
        kernel : str, optional
            The name of a kernel in one dimension, for its product; "gaussian" by default. Or
            "radial-epanechnikov", "radial-biweight", "radial-triweight" or "radial-rectangular".
        transform : str, Transform, None, list or dict
            As for one variable: one setting for all columns, a list with one for each, or a dict
            by column in which the others are "auto".
        adjust : float
            A factor on the bandwidth, so its square multiplies H.
        atoms : {"auto", "all"}, None or dict
            As for one variable: one setting for all columns, or a dict by column in which the
            others are "auto". Atoms need the default `bw` and the Gaussian kernel.

        Examples
        --------
        >>> JointL1KDE([[0, 0], [1, 0], [0, 1]]).fit(bw=[0.5, 2]).H
        array([[0.25, 0.  ],
               [0.  , 4.  ]])
        """
        options = read_joint_options(self._data, bw, kernel, transform, degree, adjust, atoms)
        record = JointFit.of(self._data, *options, read_rng(rng))
        return JointResults(record, cast(Model[Any], self))


class GroupedL1KDE:
    """Rows in groups, as ``L1KDE.from_formula("income ~ region", data)`` makes them."""

    def __init__(self, groups: Groups) -> None:
        self._groups = groups

    @property
    def models(self) -> Mapping[Hashable, L1KDE]:
        """The model of each group that has enough data for one."""
        return MappingProxyType(
            {g: L1KDE._holding(data) for g, data in self._groups.members.items()}
        )

    @property
    def failures(self) -> Mapping[Hashable, str]:
        """What is wrong with each other group."""
        return MappingProxyType(self._groups.failures)

    def fit(self, **options: Any) -> GroupedResults | GroupedJointResults:
        """Fit each group with the options of its model's ``fit``, warning of any that fails.

        Groups of one variable share one reading: which values are atoms, and whether the variable
        crosses zero.
        """
        groups = self._groups
        is_joint = any(data.is_joint for data in groups.members.values())
        call = signature((JointL1KDE if is_joint else L1KDE).fit).bind(self, **options)
        call.apply_defaults()
        given = call.kwargs
        rng = given.pop("rng")
        shared = None if is_joint else read_shared_options(groups, given)

        def one(data: Data) -> Fit | JointFit:
            if shared is None:
                return JointFit.of(data, *read_joint_options(data, **given), read_rng(rng))
            return Fit(data, *fit(data, shared, read_rng(rng)))

        record = GroupedFit.of(groups, one)
        for group, member in record.members.items():
            warn_of_doubts(member, f"group {group!r}: ")
        for group, reason in record.failures.items():
            warnings.warn(f"group {group!r} was not fitted: {reason}", GroupWarning, stacklevel=2)
        return cast(GroupedResults | GroupedJointResults, _results_of(record))


def _results_of(record: AnyFit) -> AnyResults:
    """A record as the result that its model would have given."""
    if isinstance(record, GroupedFit):
        members: Any = {group: _results_of(each) for group, each in record.members.items()}
        return (GroupedJointResults if record.data.is_joint else GroupedResults)(record, members)
    model: Model[Any] = L1KDE._holding(record.data)
    return L1KDEResults(record, model) if isinstance(record, Fit) else JointResults(record, model)
