"""The calls in R that our results are checked against: as users make them, and converged."""

from dataclasses import dataclass, replace
from math import inf

import numpy as np
from numpy.typing import ArrayLike

from pyl1kde._estimate.kernels import KERNELS
from pyl1kde.r._check.session import Reply, call


@dataclass(frozen=True)
class Reference:
    """One computation in R.

    Attributes
    ----------
    name : str
        The function, as R users know it.
    default, converged : str
        The source of two R functions with the same arguments, the first of which is the data.
    tolerance : float
        The relative gap from the converged call that counts as agreement.
    bins : float
        The number of bins that the converged call lays over the data; infinite if it has none.
    limit : float
        The largest n for the converged call, where R is slow.
    """

    name: str
    default: str
    converged: str
    tolerance: float
    bins: float = inf
    limit: float = inf

    def run(self, x: ArrayLike, *arguments: ArrayLike | str) -> tuple[Reply, Reply | None]:
        """R's default answer, and its converged answer unless there are too many data."""
        default = call(self.default, x, *arguments)
        return default, call(self.converged, x, *arguments) if np.size(x) <= self.limit else None


def _closed_form(name: str, package: str) -> Reference:
    source = f"function(x) {package}::{name}(x)"
    return Reference(name, source, source, 1e-12)


# R's bins are anchored at 0, so the converged calls move the data there first.
def _cross_validation(name: str) -> Reference:
    converged = f"""function(x) {{
        search <- function(top) {{
            stats::{name}(x - min(x), nb = 1e6, lower = 0.1 * top, upper = top, tol = 1e-9 * top)
        }}
        top <- 1.144 * length(x)^-0.2 * c(stats::sd(x), stats::IQR(x) / 1.349)
        if (top[2] == 0 || top[1] <= 3 * top[2]) return(search(top[1]))
        h <- suppressWarnings(search(top[1]))
        if (h > 0.1001 * top[1] && h < 0.999 * top[1]) h else search(top[2])
    }}"""
    return Reference(name, f"function(x) stats::{name}(x)", converged, 1e-4, 1e6, 20_000)


def _sheather_jones(method: str) -> Reference:
    default = f'function(x) stats::bw.SJ(x, method = "{method}")'
    converged = f"""function(x) {{
        stats::bw.SJ(x - min(x), method = "{method}", nb = 1e6, tol = 1e-10 * stats::IQR(x))
    }}"""
    return Reference("bw.SJ", default, converged, 2e-5, 1e6, 20_000)


# hpi is dpik, but does not pass on the options that refine it.
_DPIK = "function(x) KernSmooth::dpik(x - min(x), gridsize = 400001L, truncate = FALSE)"

# hscv's tolerance is in the units of the data.
_HSCV = """function(x) {
    unit <- stats::sd(x) / 100
    unit * ks::hscv((x - min(x)) / unit, binned = FALSE)
}"""

#: Keyed by our names for the rules.
SELECTORS = {
    "nrd0": _closed_form("bw.nrd0", "stats"),
    "nrd": _closed_form("bw.nrd", "stats"),
    "ucv": _cross_validation("bw.ucv"),
    "bcv": _cross_validation("bw.bcv"),
    "SJ-ste": _sheather_jones("ste"),
    "SJ-dpi": _sheather_jones("dpi"),
    "hns": _closed_form("hns", "ks"),
    "hpi": Reference("hpi", "function(x) ks::hpi(x)", _DPIK, 1e-6, bins=4e5),
    "hscv": Reference("hscv", "function(x) ks::hscv(x)", _HSCV, 1e-3, limit=1000),
}

_DENSITY_SOURCE = """function(x, points, h, kernel) {{
    fit <- stats::density(x, bw = h, kernel = kernel, n = {})
    stats::approx(fit$x, fit$y, points, rule = 2)$y
}}"""
_DENSITY = Reference(
    "density", _DENSITY_SOURCE.format(512), _DENSITY_SOURCE.format(2**17), 1e-4, bins=2**17
)

_KDE_SOURCE = "function(x, points, h, kernel) ks::kde(x, h = h, eval.points = points{})$estimate"
_KDE = Reference(
    "ks::kde", _KDE_SOURCE.format(""), _KDE_SOURCE.format(", binned = FALSE"), 1e-4, limit=20_000
)

#: Pairs of a kernel and a reference that takes (x, points, h, kernel). Gaps are shares of the peak.
CURVES = (
    ("gaussian", _KDE),
    *((kernel, _DENSITY) for kernel in KERNELS if kernel not in ("rectangular", "triweight")),
    # A grid rounds this kernel's width to whole cells, which changes its height.
    ("rectangular", replace(_DENSITY, tolerance=1e-3)),
)
