"""The R package's functions in rpy2's embedded R, from the package's own source files."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from pyl1kde.r._check import session
from pyl1kde.r._serve import entry

# This does what loading a namespace would, and then swaps reticulate for a direct call.
_ATTACH = """function(folder, transport) {
    spec <- parseNamespaceFile(basename(folder), dirname(folder))
    code <- new.env(parent = .BaseNamespaceEnv)
    code$.packageName <- "pyl1kde"  # S3 dispatch looks for methods only in a package.
    for (from in spec$imports) {
        if (!requireNamespace(from[[1]], quietly = TRUE)) next
        for (name in from[[2]]) code[[name]] <- getExportedValue(from[[1]], name)
    }
    for (file in list.files(file.path(folder, "R"), full.names = TRUE)) sys.source(file, code)
    code$transport <- function(...) {
        reply <- transport(...)
        if (is.list(reply)) reply else stop("the call to Python was cut short")
    }
    code$takes_arrays <- function() FALSE
    apply(spec$S3methods, 1, function(method) {
        home <- method[4]
        register <- function(...) {
            f <- code[[paste(method[1:2], collapse = ".")]]
            registerS3method(method[1], method[2], f, if (is.na(home)) code else asNamespace(home))
        }
        if (!is.na(home)) setHook(packageEvent(home, "onLoad"), register)
        if (if (is.na(home)) exists(method[1], code) else isNamespaceLoaded(home)) register()
    })
    if ("pyl1kde" %in% search()) detach("pyl1kde")
    attached <- attach(NULL, name = "pyl1kde")
    exports <- setdiff(intersect(spec$exports, names(code)), "install_pyl1kde")
    # Those that need ggplot2 must not be evaluated yet.
    lapply(exports, function(name) delayedAssign(name, code[[name]], assign.env = attached))
    sort(exports)
}"""


def export() -> list[str]:
    """Make the R package's functions callable in rpy2's embedded R, and so in ``%%R`` cells.

    They are attached to R's search path as "pyl1kde". Neither the R package nor reticulate need be
    installed, but the help pages come only with the package. ``tidy``, ``glance`` and ``augment``
    need R's package generics.

    Returns
    -------
    list of str
        The names of the functions.

    Raises
    ------
    RUnavailableError
        If R cannot be started through rpy2.
    """
    folder = session.start().StrSexpVector([str(_sources())])
    return list(session.function(_ATTACH)(folder, _transport()))


def _sources() -> Path:
    """A wheel holds the R files beside this one, and a clone at its root."""
    here = Path(__file__).resolve().parent
    return here / "r_bridge" if (here / "r_bridge").is_dir() else here.parents[1] / "r_bridge"


@cache
def _transport() -> object:
    def transport(operation: Any, arguments: Any) -> object:
        return _to_r(entry.call(operation[0], _from_r(arguments)))

    return session.start().rternalize(transport)


def _from_r(value: Any) -> Any:
    """Convert the few types that `wire` allows, as reticulate does."""
    r = session.start()
    match value.typeof:
        case r.RTYPES.NILSXP:
            return None
        case r.RTYPES.RAWSXP:
            return bytearray(np.asarray(value).data if len(value) else b"")
        case r.RTYPES.CLOSXP:
            return lambda x: _from_r(value(_to_r(x)))
        case r.RTYPES.VECSXP:
            items = [_from_r(item) for item in value]
            return items if value.names is r.NULL else dict(zip(value.names, items, strict=True))
    return value[0]


def _to_r(value: Any) -> Any:
    r = session.start()
    if isinstance(value, bytearray):
        return r.ByteSexpVector.from_memoryview(memoryview(value))
    if isinstance(value, dict):
        named = _to_r(list(value.values()))
        named.names = r.StrSexpVector(list(value))
        return named
    if isinstance(value, list):
        return r.ListSexpVector([_to_r(item) for item in value])
    scalars = {bool: r.BoolSexpVector, float: r.FloatSexpVector, str: r.StrSexpVector}
    return r.NULL if value is None else scalars[type(value)]([value])
