"""A density estimator for scikit-learn. It needs the extra ``pyl1kde[sklearn]``."""

import re
import warnings
from math import sqrt
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, DensityMixin
from sklearn.neighbors import KernelDensity
from sklearn.utils.validation import check_array, check_is_fitted, check_random_state, validate_data

from pyl1kde._estimate.kernels import KERNELS
from pyl1kde._input.frames import frame
from pyl1kde._input.rows import as_weights, by_column
from pyl1kde._input.scalars import as_count, as_positive
from pyl1kde._select.joint.likelihood import likeliest_widths
from pyl1kde._typing import Floats, Mask
from pyl1kde.models import L1KDE

__all__ = ["L1Density", "PlainEstimateWarning"]

# Our name for each of KernelDensity's kernels, in one dimension and in more.
_KERNELS = {
    "gaussian": ("gaussian", "gaussian"),
    "tophat": ("rectangular", "radial-rectangular"),
    "epanechnikov": ("epanechnikov", "radial-epanechnikov"),
    "linear": ("triangular", None),
    "cosine": ("optcosine", None),
    "exponential": (None, None),
}


class PlainEstimateWarning(UserWarning):
    """`L1KDE` cannot fit these columns, so they got a plain Gaussian kernel estimate."""


class L1Density(DensityMixin, BaseEstimator):  # type: ignore[misc]
    """`L1KDE` with the interface of ``sklearn.neighbors.KernelDensity``.

    Parameters
    ----------
    bandwidth : str or float
        By default the data choose it, with a map and any atoms. A number, "scott" or "silverman"
        means what it does to KernelDensity, and gives its estimate. Other rules are `L1KDE.fit`'s.
    kernel : {"gaussian", "tophat", "epanechnikov", "linear", "cosine", "exponential"}
        "exponential", and for several columns "linear" and "cosine", need a given bandwidth.
    adjust : float
        A factor on the bandwidth, for a grid search round the chosen one.
    transformation, degree, atoms
        `transform`, `degree` and `atoms` of `L1KDE.fit`.
    bounds
        As for `L1KDE`.

    Attributes
    ----------
    results_ : L1KDEResults, JointResults or None
        The fit, with its summary and plots. None for columns that `L1KDE` does not take.
    bandwidth_ : float or ndarray
        In KernelDensity's units, on the mapped scale. A chosen one has an entry for each of
        several columns, which is 0 for a constant one.
    n_features_in_, feature_names_in_
        As usual.

    Notes
    -----
    Under a chosen bandwidth a constant column is an atom: it adds 0 to the score of a row that has
    its value, and makes any other row impossible. Collinear columns, more than 8 columns, and no
    more rows than columns get a plain estimate, with a `PlainEstimateWarning`.

    Examples
    --------
    >>> X = np.random.default_rng(0).lognormal(size=(1000, 1))
    >>> np.exp(L1Density().fit(X).score_samples([[1.0]])).round(1)
    array([0.4])
    """

    def __init__(
        self,
        *,
        bandwidth: float | str = "yatracos",
        kernel: str = "gaussian",
        adjust: float = 1.0,
        transformation: Any = "auto",
        degree: int | str = "auto",
        atoms: Any = "auto",
        bounds: Any = None,
    ) -> None:
        self.bandwidth = bandwidth
        self.kernel = kernel
        self.adjust = adjust
        self.transformation = transformation
        self.degree = degree
        self.atoms = atoms
        self.bounds = bounds

    def fit(self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None) -> Self:
        """Fit the rows of `X`. Only the ratios of the weights matter, and `y` is ignored."""
        if not isinstance(self.kernel, str) or self.kernel not in _KERNELS:
            raise ValueError(f"kernel must be one of {', '.join(_KERNELS)}; got {self.kernel!r}")
        adjust = as_positive(self.adjust, "adjust")
        rows = validate_data(self, X, dtype=np.float64)
        given = _given_bandwidth(self.bandwidth, *rows.shape)
        rows, weights = _with_weight(rows, sample_weight)
        if given is None and len(rows) < 2:
            raise ValueError("choosing a bandwidth needs 2 rows; got 1 sample. Give a bandwidth")
        varies = (np.ptp(rows, axis=0) > 0) | (given is not None)
        self._varies, self._constants = varies, rows[0].copy()
        self.results_: Any = None
        self._plain: tuple[Any, Floats] | None = None
        widths = np.zeros(len(varies))
        if varies.any():
            widths[varies] = self._fit_varying(rows[:, varies], weights, varies, given, adjust)
        self.bandwidth_ = float(widths[0]) if given or len(widths) == 1 else widths
        return self

    def _fit_varying(
        self, rows: Floats, weights: Floats | None, varies: Mask, given: float | None, adjust: float
    ) -> Floats | float:
        """Fit the columns that vary, and return their bandwidths."""
        d = rows.shape[1]
        names = [str(n) for n in getattr(self, "feature_names_in_", _default_names(len(varies)))]

        def of_varying(option: Any, name: str, default: str | None) -> Any:
            each = [option] if len(names) == 1 else by_column(option, names, name, default)
            kept = [item for item, keep in zip(each, varies, strict=True) if keep]
            return kept if d > 1 else kept[0]

        options = {
            "transform": of_varying(self.transformation, "transformation", "auto"),
            "atoms": of_varying(self.atoms, "atoms", "auto"),
        }
        try:
            if (kernel := _KERNELS[self.kernel][d > 1]) is None:
                raise ValueError(
                    f"kernel {self.kernel!r} needs a number as bandwidth and no other option"
                )
            table = frame(rows, np.array(names)[varies].tolist())
            model = L1KDE(table, weights=weights, bounds=of_varying(self.bounds, "bounds", None))
        except ValueError as refusal:
            return self._fit_plain(rows, weights, given, adjust, _in_our_words(refusal))
        radius = _radius(self.kernel, d)
        bw = self.bandwidth if given is None else given / radius
        options |= {"bw": bw, "kernel": kernel, "degree": self.degree, "adjust": adjust}
        try:
            self.results_ = model.fit(**options)
        except ValueError as refusal:
            raise ValueError(_in_our_words(refusal)) from None
        return np.asarray(radius * self.results_.bw) if given is None else given * adjust

    def _fit_plain(
        self, rows: Floats, weights: Floats | None, given: float | None, adjust: float, reason: str
    ) -> Floats:
        """The textbook estimate, which exists for any table, unless the options ask for more."""
        asked = self.transformation, self.atoms, self.bounds
        is_plain = all(each is None or _is_auto(each) for each in asked) and self.degree != 2
        is_default = (self.bandwidth, self.kernel) == ("yatracos", "gaussian")
        if not is_plain or (given is None and not is_default):
            raise ValueError(reason)
        if given is None:
            warnings.warn(
                f"{reason}. L1Density used a plain Gaussian kernel estimate, with no map; "
                "a number as bandwidth does so without this warning",
                PlainEstimateWarning,
                stacklevel=4,
            )
        widths = adjust * (
            likeliest_widths(rows, weights) if given is None else np.full(rows.shape[1], given)
        )
        estimate = KernelDensity(kernel=self.kernel).fit(rows / widths, sample_weight=weights)
        self._plain = estimate, widths
        return widths

    def score_samples(self, X: ArrayLike) -> Floats:
        """Each row's log likelihood: the log mass at an atom, and the log density elsewhere."""
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=np.float64, reset=False)
        varying = rows[:, self._varies]
        scores = np.where((rows == self._constants)[:, ~self._varies].all(axis=1), 0, -np.inf)
        if self.results_ is not None:
            scores += np.ravel(self.results_.loglikeobs(varying))
        elif self._plain is not None:
            estimate, widths = self._plain
            scores += estimate.score_samples(varying / widths) - np.log(widths).sum()
        return scores

    def score(self, X: ArrayLike, y: object = None) -> float:
        """The sum of `score_samples`."""
        return float(self.score_samples(X).sum())

    def sample(self, n_samples: int = 1, random_state: Any = None) -> Floats:
        """Random rows, of shape (n_samples, n_features)."""
        check_is_fitted(self)
        count = as_count(n_samples, "n_samples", 0)
        seed = int(check_random_state(random_state).randint(2**31 - 1))
        rows = np.tile(self._constants, (count, 1))
        if self.results_ is not None:
            draws = np.asarray(self.results_.rvs(count, rng=seed))
            rows[:, self._varies] = draws.reshape(count, self._varies.sum())
        elif self._plain is not None:
            estimate, widths = self._plain
            if estimate.kernel not in ("gaussian", "tophat"):
                raise NotImplementedError(
                    f'sample needs kernel "gaussian" or "tophat" here; got {estimate.kernel!r}'
                )
            rows[:, self._varies] = estimate.sample(count, seed) * widths
        return rows


def _is_auto(option: object) -> bool:
    return isinstance(option, str) and option == "auto"


def _in_our_words(refusal: Exception) -> str:
    """A message starts with the argument's name, which may be another here."""
    names = {"endog": "X", "bw": "bandwidth", "transform": "transformation"}
    return re.sub(r"^\w+", lambda first: names.get(first[0], first[0]), str(refusal))


def _default_names(count: int) -> list[str]:
    return [f"x{place}" for place in range(count)]


def _given_bandwidth(bandwidth: Any, n: int, d: int) -> float | None:
    """The number that KernelDensity would use, or None for a rule of ours."""
    if not isinstance(bandwidth, str):
        return as_positive(bandwidth, "bandwidth")
    size = {"scott": n, "silverman": n * (d + 2) / 4}.get(bandwidth)
    return None if size is None else float(size ** (-1 / (d + 4)))


def _radius(kernel: str, d: int) -> float:
    """KernelDensity's bandwidth, which is a compact kernel's radius, in standard deviations."""
    if kernel == "gaussian":
        return 1.0
    if d == 1:
        return KERNELS[str(_KERNELS[kernel][0])].half_width
    return sqrt(d + (2 if kernel == "tophat" else 4))


def _with_weight(rows: Floats, sample_weight: Any) -> tuple[Floats, Floats | None]:
    """The rows of positive weight, and their weights."""
    if sample_weight is None:
        return rows, None
    if np.isscalar(sample_weight):
        sample_weight = np.full(len(rows), sample_weight)
    checked = check_array(sample_weight, ensure_2d=False, input_name="sample_weight")
    weights = np.asarray(as_weights(checked, None, len(rows)))
    if not weights.any():
        raise ValueError("sample_weight is all zero; at least one weight must be positive")
    return rows[weights > 0], weights[weights > 0]
