"""The embedded R. This is the only module that touches rpy2, and only once it is asked to."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyl1kde._typing import Floats

_INSTALL = """\
To get R, ks and rpy2 together, run
    conda install -c conda-forge r-base r-ks rpy2
and activate that environment. Or, with an R of your own, run install.packages("ks") in it, then
    pip install rpy2            (R 4.5 or later)
    pip install rpy2==3.5.17    (older R)
and set R_HOME if that R is not the first on PATH."""

# Conditions are caught inside R, where they still have their text.
_GUARD = """function(f, ...) {
    seen <- character()
    keep <- function(w) {
        seen <<- c(seen, conditionMessage(w))
        invokeRestart("muffleWarning")
    }
    tryCatch(
        list(withCallingHandlers(as.double(f(...)), warning = keep), unique(seen), ""),
        error = function(e) list(double(), unique(seen), conditionMessage(e))
    )
}"""

_VERSIONS = """function() {
    found <- suppressWarnings(requireNamespace("ks", quietly = TRUE))
    c(as.character(getRversion()), if (found) as.character(utils::packageVersion("ks")) else "")
}"""


class RUnavailableError(ImportError):
    """R, its package ks or rpy2 is missing or does not start."""


@dataclass(frozen=True, eq=False)
class Reply:
    """What an R function gave.

    Attributes
    ----------
    values : ndarray
        Its result as a flat array; empty if it failed.
    warnings : tuple of str
        The distinct warnings that it raised.
    error : str
        Its error message; empty if there was none.
    """

    values: Floats
    warnings: tuple[str, ...] = ()
    error: str = ""

    @property
    def conditions(self) -> list[str]:
        """The warnings and the error, each as a phrase."""
        failure = [f"failed: {self.error}"] if self.error else []
        return [f"warned: {warning}" for warning in self.warnings] + failure


@cache
def start() -> Any:
    """Start R if need be, and return ``rpy2.rinterface``.

    That layer is the same in rpy2 3.5 and 3.6, and ignores any converters that are active.
    """
    try:
        import rpy2.rinterface
        import rpy2.robjects  # Importing it starts R the way other users of rpy2 expect.
    except Exception as error:  # A broken rpy2 raises several types besides ImportError.
        raise RUnavailableError(
            f"R could not be started through rpy2 ({type(error).__name__}: {error}).\n{_INSTALL}"
        ) from error
    return rpy2.rinterface


def versions() -> dict[str, str]:
    """The versions of R, ks and rpy2. Raises `RUnavailableError` unless all three work."""
    from importlib.metadata import version

    r, ks = function(_VERSIONS)()
    if not ks:
        raise RUnavailableError(f"R {r} started, but could not load the package ks.\n{_INSTALL}")
    return {"R": r, "ks": ks, "rpy2": version("rpy2")}


def call(source: str, *arguments: ArrayLike | str) -> Reply:
    """Call the R function that `source` defines. It must return numbers.

    `source` is run as code, so it must be a constant. Anything that comes from a user belongs in
    `arguments`, which reach R as values. Only R's base package is in scope, so that nothing in the
    user's workspace can stand in for a function; reach the others with ``::``.
    """
    r = start()
    vectors = [
        r.StrSexpVector([value])
        if isinstance(value, str)
        else r.FloatSexpVector(np.array(value, dtype=float, ndmin=1))
        for value in arguments
    ]
    values, warnings, error = function(_GUARD)(function(source), *vectors)
    return Reply(np.array(list(values), dtype=float), tuple(warnings), error[0])


@cache
def function(source: str) -> Any:
    """The R function that `source` defines, with only the base package in scope."""
    r = start()
    return r.baseenv["eval"](r.parse(source), r.baseenv)
