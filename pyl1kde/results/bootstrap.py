"""A statistic with its bootstrap intervals."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pyl1kde._infer.bootstrap import Record, Replicates
from pyl1kde._infer.circular import unwound
from pyl1kde._input.forms import Forms
from pyl1kde._input.frames import is_pandas
from pyl1kde._input.queries import Values
from pyl1kde._input.scalars import as_count, as_share
from pyl1kde._typing import Floats

if TYPE_CHECKING:
    import pandas as pd

MAX_RESAMPLES = 100_000


@dataclass(frozen=True, eq=False, repr=False)
class Bootstrap:
    """What ``bootstrap`` returns.

    Its numbers have the statistic's form: a float, an array, or a Series if the statistic gave
    labels or the fit has groups.
    """

    _parts: tuple[Replicates, ...]
    _index: "pd.Index | None"
    _forms: tuple[Forms, ...]

    def _dressed(self, parts: list[Floats], as_spans: bool = False) -> list[NDArray[Any]]:
        return [form.dressed(x, as_spans) for form, x in zip(self._forms, parts, strict=True)]

    def _formed(self, numbers: list[Floats], as_spans: bool = False) -> Any:
        """Join the parts, whose last axes are the statistic's."""
        parts = self._dressed(numbers, as_spans)
        if self._index is None:
            return parts[0].item() if not parts[0].ndim else parts[0].copy()
        import pandas as pd

        return pd.Series(np.concatenate(parts, axis=None), self._index).infer_objects()

    @property
    def estimate(self) -> Values:
        """The statistic of the fit itself."""
        return self._formed([part.estimate for part in self._parts])

    @property
    def bse(self) -> Values:
        """The standard error: half the length of the resamples' central 68%."""
        return self._formed([part.standard_error for part in self._parts], as_spans=True)

    @property
    def replicates(self) -> "Floats | pd.DataFrame":
        """The statistic of each resample, in rows. Groups are resampled independently."""
        values = self._dressed([part.values for part in self._parts])
        if self._index is None:
            return values[0].copy()
        import pandas as pd

        columns = [each.reshape(len(each), -1) for each in values]
        return pd.DataFrame(np.hstack(columns), columns=self._index).infer_objects()

    def conf_int(self, alpha: float = 0.05) -> "Floats | pd.DataFrame":
        """The limits at level 1 - `alpha`, on a last axis, or as the columns lower and upper.

        A limit is infinite, or NaT, where the data cannot bound the number.
        """
        limits = self._dressed([part.interval(as_share(alpha, "alpha")) for part in self._parts])
        if self._index is None:
            return np.moveaxis(limits[0], 0, -1)
        import pandas as pd

        rows = np.hstack([each.reshape(2, -1) for each in limits]).T
        return pd.DataFrame(rows, self._index, ["lower", "upper"]).infer_objects()

    def summary_frame(self, alpha: float = 0.05) -> "pd.DataFrame":
        """A row for each number: its estimate, standard error and limits."""
        import pandas as pd

        lower, upper = np.reshape(np.asarray(self.conf_int(alpha)), (-1, 2)).T
        columns = {"estimate": np.ravel(self.estimate), "se": np.ravel(self.bse)}
        return pd.DataFrame(
            columns | {"ci_lower": lower, "ci_upper": upper}, self._index
        ).infer_objects()

    def __repr__(self) -> str:
        count = len(self._parts[0].values)
        return f"Bootstrap of {count:,} resamples, with 95% intervals\n{self.summary_frame()}"


def bootstrap(
    fit: Record, statistic: Callable[[Record], Any], resamples: int, rng: np.random.Generator
) -> Bootstrap:
    """`statistic` may give a number, an array, a Series or a dict."""
    import pandas as pd

    count, first = as_count(resamples, "resamples", 20, MAX_RESAMPLES), statistic(fit)
    is_labelled = isinstance(first, Mapping) or (is_pandas(first) and first.ndim == 1)
    forms = Forms.of(first, fit.data.units)
    replicates = Replicates.of(fit, lambda each: forms.numbers(statistic(each)), count, rng)
    if circle := fit.data.circle:
        values = unwound(replicates.values, replicates.estimate, circle)
        replicates = replace(replicates, values=values)
    return Bootstrap((replicates,), pd.Series(first).index if is_labelled else None, (forms,))


def by_group(members: Mapping[Hashable, Bootstrap], name: str) -> Bootstrap:
    import pandas as pd

    estimates: list[Any] = [each.estimate for each in members.values()]
    groups = pd.Index(list(members), name=name, tupleize_cols=False)
    labels = [each.index if is_pandas(each) else range(np.size(each)) for each in estimates]
    index = groups
    if np.ndim(estimates[0]):
        levels = groups.repeat(list(map(len, labels))), [key for each in labels for key in each]
        index = pd.MultiIndex.from_arrays(levels, names=[name, "statistic"])
    parts, forms = zip(*((*each._parts, *each._forms) for each in members.values()), strict=True)
    return Bootstrap(parts, index, forms)
