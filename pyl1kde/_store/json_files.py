"""Fits as JSON files."""

import json
import os
from base64 import b64decode, b64encode
from math import isfinite
from pathlib import Path
from typing import Any

import numpy as np

from pyl1kde._infer.records import AnyFit
from pyl1kde._store.plain import Keep, from_plain, to_plain
from pyl1kde._store.soundness import check_sound

# A longer array is written as its bytes, in base 64, which is ten times as quick.
_MOST_AS_TEXT = 10_000


@np.errstate(all="ignore")
def read(content: bytes) -> AnyFit:
    fit = from_plain(json.loads(content, object_hook=_unpacked))
    check_sound(fit)
    return fit


def write(fit: AnyFit, fname: str | os.PathLike[str], keep: Keep) -> None:
    """Write any kind of fit. If that fails, an earlier file of the name is left as it was."""
    from tempfile import TemporaryDirectory

    text = json.dumps(_as_json(to_plain(fit, keep)), default=_refuse_code)
    path = Path(fname).resolve()
    if path.exists() and not path.is_file():
        raise ValueError(f"fname must name a regular file; got {str(fname)!r}")
    # A rename within one folder is atomic.
    with TemporaryDirectory(prefix=f".{path.name[:50]}.", dir=path.parent) as folder:
        draft = Path(folder, path.name)
        with draft.open("w", encoding="ascii") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)


def _as_json(value: object) -> object:
    """JSON has no infinity and no NaN, so those are written as text."""
    if isinstance(value, dict):
        return {key: _as_json(item) for key, item in value.items()}
    if isinstance(value, np.ndarray) and len(value) > _MOST_AS_TEXT:
        return {"float64": b64encode(np.ascontiguousarray(value, "<f8").data).decode()}
    if isinstance(value, np.ndarray):
        return value.tolist() if np.isfinite(value).all() else _as_json(value.tolist())
    if isinstance(value, list):
        return [_as_json(item) for item in value]
    return str(value) if isinstance(value, float) and not isfinite(value) else value


def _unpacked(entry: dict[str, Any]) -> object:
    return np.frombuffer(b64decode(entry["float64"]), "<f8") if "float64" in entry else entry


def _refuse_code(value: object) -> None:
    raise TypeError(
        "a fit with a user's own map cannot be saved as JSON, because the map is code; "
        "pickle it instead"
    )
