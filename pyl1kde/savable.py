"""The methods by which every kind of result is stored."""

from os import PathLike
from typing import Any


class Savable:
    """The storage modules import the results, so these import them only when called."""

    def save(
        self, fname: str | PathLike[str], remove_data: bool = False, *, row_labels: bool = False
    ) -> None:
        """Write the fit as JSON, which `pyl1kde.load` opens without running code.

        Parameters
        ----------
        fname : str or path
            The file. If writing fails, an earlier file of this name is left as it was.
        remove_data : bool
            Leave the rows out, and keep only the distribution. A summary, bands and tests need
            the rows, and so does a joint fit of degree 0.
        row_labels : bool
            Also write the pandas labels of the rows.
        """
        from pyl1kde.files import save

        save(self, fname, remove_data, row_labels)

    def __reduce__(self) -> tuple[Any, ...]:
        from pyl1kde.pickles import reduce

        return reduce(self)

    @staticmethod
    def load(fname: str | PathLike[str]) -> Any:
        """The same as `pyl1kde.load`."""
        from pyl1kde.files import load

        return load(fname)
