"""Results as pickles. A pickle holds the versioned plain form, so it names no class of ours."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from pyl1kde import old_pickles
from pyl1kde.exchange import Plain
from pyl1kde.files import unreadable
from pyl1kde.storage import Keep, from_plain, to_plain


def _models(results: Any) -> list[Any]:
    return [res.model for res in (results.values() if isinstance(results, Mapping) else [results])]


def reduce(results: Any) -> tuple[Any, ...]:
    """What a result's ``__reduce__`` returns."""
    terms = _models(results)[0].terms
    return _unpickle, (to_plain(results, Keep(labels=True, objects=True)), terms and terms.pack())


def _unpickle(plain: Plain, formula: Plain | None) -> Any:
    """A formula is code, so it stays out of the plain form, which JSON can supply."""
    results = from_plain(plain)
    if formula is not None:
        from pyl1kde.terms import Terms

        terms = Terms.unpack(formula)
        for model in _models(results):
            model.terms = terms
    return results


# Pickles find it under this name, which must last wherever the function moves.
_unpickle.__module__ = "pyl1kde"


def load_pickle(fname: str | PathLike[str]) -> Any:
    """Open a pickle of a fit, or of an object that holds fits, from this or an earlier release.

    Like any pickle it can run code, so the file must be trusted.

    Examples
    --------
    >>> import pickle, tempfile
    >>> from pyl1kde import L1KDE
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = Path(folder, "fit.pickle").write_bytes(pickle.dumps(L1KDE([0, 2]).fit(bw=1.0)))
    ...     load_pickle(f"{folder}/fit.pickle").bw
    1.0
    """
    with Path(fname).open("rb") as file:
        try:
            return old_pickles.load(file, _unpickle)
        except Exception as error:
            raise unreadable(fname, error) from error
