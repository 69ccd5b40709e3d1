"""How hard a known density is to estimate with one bandwidth."""

from dataclasses import dataclass, field
from math import ceil, inf, pow
from typing import Any

import numpy as np

from pyl1kde._estimate.kernels import get_kernel
from pyl1kde._input.scalars import as_positive
from pyl1kde._typing import Interval
from pyl1kde.theory.density import read_density
from pyl1kde.theory.functional import least_error, optimal_bandwidth
from pyl1kde.theory.sigma_g import sigma_g
from pyl1kde.theory.survey import Survey, survey_mapped, survey_whole
from pyl1kde.transforms import Transform


@dataclass(frozen=True)
class Difficulty:
    """What asymptotic theory says of a plain kernel estimate of one density.

    Attributes
    ----------
    q : float
        Q(f), to which the least L1 error is proportional. It is 1.99 for a normal density.
    b_star : float
        B*(f), a simpler measure with 1.18 B* <= Q <= 1.58 B*.
    sigma_g : float
        The standard deviation times G(f), the counterpart of Q for squared error. A corner or an
        infinite variance makes it infinite even where Q is finite.
    reason : str or None
        Why Q is infinite, if it is.

    Examples
    --------
    >>> from scipy import stats
    >>> normal = difficulty(stats.norm())
    >>> round(normal.bandwidth(1000), 3), round(normal.error(1000), 3), normal.sample_size(0.1)
    (0.259, 0.066, 351)
    >>> round(normal.are(stats.lognorm(1)), 2)
    0.12
    """

    q: float
    b_star: float
    sigma_g: float
    reason: str | None
    _u: float = field(repr=False, compare=False)

    @classmethod
    def from_survey(cls, survey: Survey) -> "Difficulty":
        """Read the measures off a finished mesh."""
        q, u = survey.minimise()
        u *= survey.mesh.density.scale**0.5
        return cls(q, survey.b_star(), sigma_g(survey), survey.reason, u)

    def are(self, other: Any) -> float:
        """The asymptotic relative efficiency, (Q / other's Q)**(5/2).

        This density needs that many observations for each one that `other` needs for the same
        error. `other` is a `Difficulty`, or anything that `difficulty` takes.
        """
        theirs = other if isinstance(other, Difficulty) else difficulty(other)
        if self.reason and theirs.reason:
            raise ValueError(
                "other cannot be compared with this density, since both have infinite Q: "
                f"here {self.reason}, and in other {theirs.reason}"
            )
        return float((self.q / theirs.q) ** 2.5)

    def bandwidth(self, n: float, kernel: str = "gaussian") -> float:
        """The bandwidth of least L1 error for `n` points, on the mapped scale if there is one."""
        self._require_finite("bandwidth")
        return optimal_bandwidth(self._u, get_kernel(kernel), as_positive(n, "n"))

    def error(self, n: float, kernel: str = "gaussian") -> float:
        """The expected L1 error from `n` points at that bandwidth, to first order in n."""
        self._require_finite("error")
        return least_error(self.q, get_kernel(kernel), as_positive(n, "n"))

    def sample_size(self, error: float, kernel: str = "gaussian") -> int:
        """The least n whose asymptotic L1 error is at most `error`."""
        self._require_finite("sample size")
        if as_positive(error, "error") >= 2:
            raise ValueError(f"error must be under 2, the largest L1 distance; got {error!r}")
        # The factor stops rounding from turning an exact n into n + 1.
        return ceil(pow(self.error(1, kernel) / error, 2.5) * (1 - 1e-14))

    def _require_finite(self, wanted: str) -> None:
        if self.q == inf:
            raise ValueError(
                f"the theory gives no {wanted} where Q is infinite, and here {self.reason}. "
                "A transform= may make Q finite"
            )

    def __str__(self) -> str:
        if self.reason:
            return f"Q is infinite: {self.reason}.\nThe L1 error falls more slowly than n^(-2/5)."
        return (
            f"Q = {self.q:.4g}, B* = {self.b_star:.4g}, sigma G = {self.sigma_g:.4g}\n"
            f"With the Gaussian kernel, the least L1 error is about {self.error(1):.4g} n^(-2/5),\n"
            f"at the bandwidth {self.bandwidth(1):.4g} n^(-1/5)."
        )

    def __repr__(self) -> str:
        if self.reason:
            return f"Difficulty(q=inf, reason={self.reason!r})"
        return f"Difficulty(q={self.q:.4g}, b_star={self.b_star:.4g}, sigma_g={self.sigma_g:.4g})"


def difficulty(
    distribution: Any,
    *,
    support: Interval | None = None,
    points: Any = None,
    transform: Transform | None = None,
) -> Difficulty:
    """Measure how hard a density is to estimate: Q(f) of Wand and Devroye (1993).

    Parameters
    ----------
    distribution : SciPy distribution or callable
        A continuous distribution, frozen or new-style, or a density as a function of an array or
        of one number.
    support : (float, float), optional
        The interval outside which a function is taken to be 0. By default, the whole line.
    points : array_like, optional
        The places of any peaks too narrow for a scan of the support to find.
    transform : Transform, optional
        Measure the density of ``transform.forward(X)`` instead of that of X.

    Returns
    -------
    Difficulty

    Raises
    ------
    ValueError
        If the density does not integrate to 1, to within 0.001.

    Notes
    -----
    Q is infinite exactly when the integral of sqrt(f) or the variation of f' diverges.
    It does not depend on location or scale.

    References
    ----------
    Wand, M. P. and Devroye, L. (1993). How easy is a given density to estimate?
    Computational Statistics & Data Analysis.

    Examples
    --------
    >>> from scipy import stats
    >>> from pyl1kde.transforms import BoxCox
    >>> difficulty(stats.norm())
    Difficulty(q=1.986, b_star=1.648, sigma_g=0.733)
    >>> difficulty(lambda x: 1 - abs(x), support=(-1, 1))
    Difficulty(q=2.287, b_star=1.446, sigma_g=inf)
    >>> difficulty(stats.expon())
    Difficulty(q=inf, reason='the density jumps at x = 0')
    >>> round(difficulty(stats.expon(), transform=BoxCox(0)).q, 2)
    2.27
    """
    # Formulas are tried far into their tails, where they overflow harmlessly.
    with np.errstate(all="ignore"):
        density = read_density(distribution, support, points, standardise=transform is None)
        survey = survey_whole(density)
        if transform is not None:
            survey = survey_mapped(survey, transform)
        return Difficulty.from_survey(survey)
