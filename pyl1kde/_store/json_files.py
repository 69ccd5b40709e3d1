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
# Those bytes go round the JSON library, which would double the time. No text in a file can look
# like this, since its quotes would be escaped.
_OPENING = b'{"float64": "'


@np.errstate(all="ignore")
def read(content: bytes) -> AnyFit:
    first, *rest = content.split(_OPENING)
    parts = [each.partition(b'"') for each in rest]
    arrays = iter(packed for packed, _, _ in parts)

    def unpacked(entry: dict[str, Any]) -> object:
        if "float64" not in entry:
            return entry
        return np.frombuffer(b64decode(entry["float64"] or next(arrays)), "<f8")

    text = _OPENING.join([first, *(b'"' + after for _, _, after in parts)])
    fit = from_plain(json.loads(text, object_hook=unpacked))
    check_sound(fit)
    return fit


def write(fit: AnyFit, fname: str | os.PathLike[str], keep: Keep) -> None:
    """Write any kind of fit. If that fails, an earlier file of the name is left as it was."""
    from tempfile import TemporaryDirectory

    arrays: list[bytes] = []
    text = json.dumps(_as_json(to_plain(fit, keep), arrays), default=_refuse_code)
    first, *rest = text.encode().split(_OPENING)
    path = Path(fname).resolve()
    if path.exists() and not path.is_file():
        raise ValueError(f"fname must name a regular file; got {str(fname)!r}")
    # A rename within one folder is atomic.
    with TemporaryDirectory(prefix=f".{path.name[:50]}.", dir=path.parent) as folder:
        draft = Path(folder, path.name)
        with draft.open("wb") as file:
            file.write(first)
            for packed, after in zip(arrays, rest, strict=True):
                file.writelines([_OPENING, packed, after])
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)


def _as_json(value: object, arrays: list[bytes]) -> object:
    """Infinity and NaN, which JSON lacks, become text. Long `arrays` are set aside."""
    if isinstance(value, dict):
        return {key: _as_json(item, arrays) for key, item in value.items()}
    if isinstance(value, np.ndarray) and len(value) > _MOST_AS_TEXT:
        arrays.append(b64encode(np.ascontiguousarray(value, "<f8").data))
        return {"float64": ""}
    if isinstance(value, np.ndarray):
        return value.tolist() if np.isfinite(value).all() else _as_json(value.tolist(), arrays)
    if isinstance(value, list):
        return [_as_json(item, arrays) for item in value]
    return str(value) if isinstance(value, float) and not isfinite(value) else value


def _refuse_code(value: object) -> None:
    raise TypeError(
        "a fit with a user's own map cannot be saved as JSON, because the map is code; "
        "pickle it instead"
    )
