"""Opening saved fits. Opening makes a model, so this module stands above models and results."""

import copyreg
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, get_args

from pyl1kde._store import json_files, old_pickles
from pyl1kde._store.plain import Keep, from_plain, to_plain
from pyl1kde._store.plans import Plain
from pyl1kde.models import _results_of
from pyl1kde.results import AnyResults, Results


def load(fname: str | PathLike[str]) -> AnyResults:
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
    with _one_error_for(fname):
        return _results_of(json_files.read(content))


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
    with Path(fname).open("rb") as file, _one_error_for(fname):
        return old_pickles.load(file, _unpickle)


@contextmanager
def _one_error_for(fname: str | PathLike[str]) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        reason = f"{error} is missing or unknown" if isinstance(error, KeyError) else error
        raise ValueError(f"{fname} cannot be opened as a pyl1kde fit: {reason}") from error


def _pickle(results: AnyResults) -> tuple[Callable[..., AnyResults], tuple[Plain, Plain | None]]:
    """A pickle holds the versioned plain form, so it names no class of ours.

    A formula is code, so it stays outside that form, which a JSON file can also supply.
    """
    terms = results._fit.data.terms
    plain = to_plain(results._fit, Keep(labels=True, objects=True))
    return _unpickle, (plain, None if terms is None else terms.pack())


def _unpickle(plain: Plain, formula: Plain | None) -> AnyResults:
    if formula is None:
        return _results_of(from_plain(plain))
    from pyl1kde._input.terms import Terms

    return _results_of(from_plain(plain, Terms.unpack(formula)))


# Pickles find it under this name, which must last wherever the function moves.
_unpickle.__module__ = "pyl1kde"

for _kind in get_args(AnyResults):
    copyreg.pickle(_kind, _pickle)
Results.load = staticmethod(load)
