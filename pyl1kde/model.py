"""The model: data with their weights, bounds and labels, ready to be fitted."""

from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from pyl1kde._typing import Seed
from pyl1kde.data import Data
from pyl1kde.fitting import Bandwidth, carry_out, make_plan
from pyl1kde.options import read_options, read_rng
from pyl1kde.results import L1KDEResults
from pyl1kde.transforms import Transform


class L1KDE(Data):
    """Kernel density estimation that aims at the least L1 error.

    Parameters
    ----------
    endog : array_like
        The observations. They are copied, and pandas labels are kept.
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

    @classmethod
    def from_formula(
        cls,
        formula: str,
        data: Any,
        subset: ArrayLike | None = None,
        *,
        weights: ArrayLike | str | None = None,
        bounds: tuple[float | None, float | None] | None = None,
        missing: Literal["raise", "drop"] = "drop",
    ) -> "L1KDE":
        """Make a model from a formula such as ``"~ income"`` or ``"~ np.log(income)"``.

        Parameters
        ----------
        formula : str
            The formula. Like any formula it can run code, so it must be trusted.
        data : DataFrame
            The columns that it names.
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
        model = cls(columns.endog, weights=columns.weights, bounds=bounds, missing=missing)
        model.terms = columns.terms
        return model

    def fit(
        self,
        *,
        bw: Bandwidth = "yatracos",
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
        plan, rest = make_plan(self.sample, options, read_rng(rng))
        return L1KDEResults(self, plan, carry_out(plan, rest))
