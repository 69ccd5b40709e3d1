"""Results as JSON files."""

import json
import os
from math import isfinite
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from pyl1kde.soundness import check_sound
from pyl1kde.storage import Keep, from_plain, to_plain


def save(results: Any, fname: str | PathLike[str], remove_data: bool, row_labels: bool) -> None:
    """Write any kind of result. If that fails, an earlier file of the name is left as it was."""
    from tempfile import TemporaryDirectory

    plain = to_plain(results, Keep(rows=not remove_data, labels=row_labels))
    text, path = json.dumps(_as_json(plain), default=_refuse_code), Path(fname).resolve()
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


def _as_json(value: Any) -> Any:
    """JSON has no infinity and no NaN, so those are written as text."""
    if isinstance(value, dict):
        return {key: _as_json(item) for key, item in value.items()}
    if isinstance(value, np.ndarray):
        return value.tolist() if np.isfinite(value).all() else _as_json(value.tolist())
    if isinstance(value, list):
        return [_as_json(item) for item in value]
    return str(value) if isinstance(value, float) and not isfinite(value) else value


def _refuse_code(value: object) -> None:
    raise TypeError(
        "a fit with a user's own map cannot be saved as JSON, because the map is code; "
        "pickle it instead"
    )


def load(fname: str | PathLike[str]) -> Any:
    """Open a fit that ``save`` wrote, in this release or an earlier one. No code is run.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from pyl1kde import L1KDE
    >>> with TemporaryDirectory() as folder:
    ...     L1KDE([0.0, 2.0]).fit(bw=1.0).save(f"{folder}/fit.json")
    ...     load(f"{folder}/fit.json").bw
    1.0
    """
    content = Path(fname).read_bytes()
    try:
        with np.errstate(all="ignore"):
            results = from_plain(json.loads(content))
            check_sound(results)
    except Exception as error:
        raise unreadable(fname, error) from error
    return results


def unreadable(fname: str | PathLike[str], error: Exception) -> ValueError:
    reason = f"{error} is missing or unknown" if isinstance(error, KeyError) else error
    return ValueError(f"{fname} cannot be opened as a pyl1kde fit: {reason}")
