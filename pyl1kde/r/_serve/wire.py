"""The values that cross between R and Python. r_bridge/R/wire.R is the other end.

Only dicts, lists, text, floats, booleans, None and bytes cross, since every version of reticulate
and rpy2 converts those alike. An array travels as the bytes of its doubles, in R's order,
except that a long one may arrive ready made.
"""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from pyl1kde._input.frames import is_pandas
from pyl1kde._typing import Floats, Function

# Messages should name things as an R user wrote them.
_IN_R = {
    "endog": "x",
    "exog": "newdata",
    "freq_weights": "freq",
    "percentiles": "probs",
    '"24h"': 'as.difftime(24, units = "hours")',
    "lb": "lower",
    "ub": "upper",
    "edges[:-1] and edges[1:]": "the result of hist",
    "rng": "seed",
    "None": "NULL",
    "True": "TRUE",
    "False": "FALSE",
    "MinimumDistance": "minimum_distance",
    "pyl1kde.transforms": "l1_transform()",
    "least_excess": "least.excess",
    'L1KDE(..., missing="drop")': "na.rm = TRUE",
    "remove_data=True": "remove.data = TRUE",
    "np.inf": "Inf",
    "inf": "Inf",
    "nan": "NaN",
    "np.isfinite": "is.finite",
}
_PYTHON_WORDS = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, _IN_R))})(?!\w)")
_PYTHON_SYNTAX = {
    r"\. Text such as .* will do too": "",
    r"np\.float64\((.*?)\)": r"\1",
    r"array\((\[.*?\])(, shape=\(.*?\))?(, dtype=\w+)?\)": r"\1",
    r"\[(\[.*?\])\]": r"rbind(\1)",
    r"(?<![\w\]])\[([^][]*)\]": r"c(\1)",
    r"(?<=bounds=)\(": "c(",
    r"(?<=\w)=(?=\S)": " = ",
    r"(?<=\d)\.0?(?=\s*[,)]|$)": "",
    r"\s+(?=[,)])|(?<=\()\s+|(?<=, )\s+": "",
}
# Python quotes users' own text, which must stay as it is.
_QUOTED = re.compile(r"(?<!\w)'(?:[^'\\]|\\.)*'(?!\w)")


class CallbackError(Exception):
    """A user's R function failed. R holds the condition, and signals it once Python returns."""


def decode(value: Any) -> Any:
    """What R sent, with arrays in place of bytes. A vector of length 1 arrives as a float."""
    if isinstance(value, bytearray):
        return np.frombuffer(value)
    if isinstance(value, list):
        return [decode(item) for item in value]
    if isinstance(value, dict):
        items = {key: decode(item) for key, item in value.items()}
        if ".dim" in items:
            return np.reshape(items[".cells"], items[".dim"].astype(int), order="F")
        return as_times(items[".seconds"], **items[".time"]) if ".time" in items else items
    return _on_arrays(value) if callable(value) else value


def as_times(seconds: Floats | float, kind: str, zone: str = "") -> Any:
    """R's Date, POSIXct or difftime. A value that is not finite becomes NaT."""
    numbers = np.atleast_1d(seconds)
    is_known = np.isfinite(numbers)
    numbers = np.where(is_known, numbers, 0)
    if (largest := np.abs(numbers).max(initial=0)) > 9e12:
        raise ValueError(f"a time must lie within 9e12 seconds of zero; got {largest:g}")
    ticks = np.rint(1e6 * numbers).astype(np.int64)
    values: Any = ticks.view("m8[us]" if kind == "duration" else "M8[us]")
    values[~is_known] = "NaT"
    if kind == "date":
        values = values.astype("M8[D]")
    elif zone:
        import pandas as pd

        values = pd.DatetimeIndex(values, tz="UTC").tz_convert(zone)
    return values if np.ndim(seconds) else values[0]


def encode(value: Any) -> object:
    """What to send to R. Integers go as floats, because reticulate cuts them to 32 bits."""
    if is_pandas(value):
        value = {name: column.to_numpy() for name, column in value.items()}
    if isinstance(value, np.ndarray):
        if value.dtype.kind == "O":
            return encode(value.tolist())
        cells = bytearray(value.astype(float, copy=False).tobytes(order="F"))
        return (
            {".dim": encode(np.array(value.shape)), ".cells": cells} if value.ndim == 2 else cells
        )
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: encode(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [encode(item) for item in value]
    if isinstance(value, np.generic):
        value = value.item()
    return value if value is None or isinstance(value, str | bool) else float(value)


def argument(*path: str | int) -> dict[str, Any]:
    """What R replaces with an item of its call's arguments, found by names and places."""
    return {".argument": [step if isinstance(step, str) else step + 1 for step in path]}


def whole(value: Any) -> Any:
    """R's 3 is a float. Anything that is not a whole number is left for the checks to refuse."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def in_r_words(message: str) -> str:
    quoted = iter(_QUOTED.findall(message))
    text = _PYTHON_WORDS.sub(lambda found: _IN_R[found[0]], _QUOTED.sub("\0", message))
    for pattern, replacement in _PYTHON_SYNTAX.items():
        text = re.sub(pattern, replacement, text, flags=re.DOTALL)
    return re.sub("\0", lambda _: next(quoted, ""), text)


def _on_arrays(function: Callable[[Any], Any]) -> Function:
    def call(x: Floats) -> Any:
        reply = decode(function(encode(x)))
        if reply is None:
            raise CallbackError
        return reply

    return call
