"""The one function that R calls."""

import re
import warnings
from collections.abc import Callable
from typing import Any

from pyl1kde.r._serve import curves, drawings, fits, inference, settings, tables, wire

_OPERATIONS: dict[str, Callable[..., Any]] = {
    operation.__name__: operation
    for module in (fits, settings, drawings, tables, curves, inference)
    for operation in module.OPERATIONS
}


def call(operation: str, arguments: dict[str, Any]) -> dict[str, Any]:
    """Run an operation, and return its value or its error, with any warnings, for R to signal."""
    reply: dict[str, Any] = {}
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        try:
            # With no arguments, R's list has no names, and so arrives as a list.
            reply["value"] = wire.encode(_OPERATIONS[operation](**dict(wire.decode(arguments))))
        except Exception as error:
            reply["error"] = _condition(error)
    return reply | {"warnings": [_condition(each.message) for each in caught]}


def _condition(raised: Exception | str) -> dict[str, str]:
    """A ValueError, for example, becomes the R class "pyl1kde_value_error"."""
    words = re.sub(r"(?<=.)(?=[A-Z][a-z])", "_", type(raised).__name__).lower()
    return {"class": f"pyl1kde_{words}", "message": wire.in_r_words(str(raised))}
