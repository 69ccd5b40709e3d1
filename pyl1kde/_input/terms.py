"""The terms of a formula, which give the same variables from the data and from new rows."""

import ast
import pickle
import re
from collections.abc import Mapping
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd
from formulaic.transforms import TRANSFORMS
from formulaic.utils.stateful_transforms import stateful_eval
from pandas.api.extensions import ExtensionArray

from pyl1kde._input.frames import absent_columns

# These look for missing values or count rows, so they must see the incomplete rows too.
_NEEDS_EVERY_ROW = re.compile(
    r"\b(isna|isnull|notna|notnull|isnan|isfinite|fillna|nan_to_num|ffill|bfill|interpolate"
    r"|diff|lag|pct_change|rolling|shift)\("
)


def names_in(code: str) -> set[str]:
    """The names that an expression uses, including those quoted by backticks or by Q()."""
    names = set()
    for node in ast.walk(ast.parse(re.sub("`(.*?)`", lambda found: f"Q({found[1]!r})", code))):
        match node:
            case ast.Name(name) | ast.Call(ast.Name("Q"), [ast.Constant(str(name))]):
                names.add(name)
    return names


def _categories(values: Any, contrasts: Any = None, *, levels: Any = None) -> pd.Categorical:
    """C() of a formula. Groups are fitted apart, so contrasts have no effect."""
    return pd.Categorical(values, levels)


@dataclass(frozen=True)
class Expression:
    """A term such as ``np.log(income)``.

    Attributes
    ----------
    names : dict
        The caller's names that it uses, as they were when the model was made.
    state : dict
        What transforms such as ``scale`` learned from the data, to be reused on new rows.
    """

    code: str
    names: dict[str, Any]
    state: dict[str, Any]

    @classmethod
    def learn(cls, code: str, data: pd.DataFrame, context: Mapping[str, Any]) -> "Expression":
        names = {name: context[name] for name in names_in(code) - set(data) if name in context}
        expression = cls(code, names, {})
        expression._run(data, expression.state)
        return expression

    def evaluate(self, data: pd.DataFrame) -> ExtensionArray:
        """The term in each row. It is missing where a column that it uses is missing."""
        return self._run(data, deepcopy(self.state))

    def pack(self) -> dict[str, Any] | None:
        """The values for a pickle, or None if a name, such as a lambda, cannot be pickled."""
        modules = {key: m.__name__ for key, m in self.names.items() if isinstance(m, ModuleType)}
        with suppress(pickle.PicklingError, AttributeError, TypeError):
            names = pickle.dumps({key: self.names[key] for key in self.names.keys() - modules})
            return {"state": self.state, "modules": modules, "names": names}
        return None

    @classmethod
    def unpack(cls, code: str, packed: dict[str, Any]) -> "Expression | None":
        """None if one of the caller's functions is not defined here. The fit does not need it."""
        with suppress(ImportError, AttributeError):
            modules = {key: import_module(name) for key, name in packed["modules"].items()}
            return cls(code, pickle.loads(packed["names"]) | modules, packed["state"])
        return None

    def _run(self, data: pd.DataFrame, state: dict[str, Any]) -> ExtensionArray:
        used = data[list(names_in(self.code) & set(data) - set(self.names))]
        present = used.notna().all(axis=1).to_numpy() | bool(_NEEDS_EVERY_ROW.search(self.code))
        columns = dict(used[present].items())
        scope = TRANSFORMS | {"C": _categories, "Q": columns.__getitem__} | self.names | columns
        try:
            values = stateful_eval(self.code, scope, None, state, None)
        except Exception as error:
            raise ValueError(
                f"formula term {self.code} cannot be evaluated on the columns {list(data)}: {error}"
            ) from error
        if np.shape(values) not in ((present.sum(),), (present.sum(), 1)):
            raise TypeError(f"formula term {self.code} must give one value for each row")
        column = pd.Series(np.ravel(values) if np.ndim(values) == 2 else values)
        if column.dtype.kind in "iu" and not present.all():
            column = column.astype("Int64")
        return column.set_axis(np.flatnonzero(present)).reindex(range(len(data))).array


@dataclass(frozen=True)
class Terms:
    """One side of a formula: each variable's expression, or None to find it by name."""

    expressions: dict[str, Expression | None]

    def evaluate(self, data: pd.DataFrame) -> pd.DataFrame:
        """A column for each variable. One that `data` already holds is taken as it is."""
        columns = {}
        for name, expression in self.expressions.items():
            if name in data.columns:
                columns[name] = data[name].array
            elif expression is not None:
                columns[name] = expression.evaluate(data)
            else:
                raise absent_columns("exog", list(self.expressions), data)
        return pd.DataFrame(columns, index=data.index)

    def only(self, *names: str) -> "Terms":
        return Terms({name: self.expressions[name] for name in names})

    def pack(self) -> dict[str, Any]:
        return {name: each and each.pack() for name, each in self.expressions.items()}

    @classmethod
    def unpack(cls, packed: dict[str, Any]) -> "Terms":
        return cls({name: each and Expression.unpack(name, each) for name, each in packed.items()})

    def __reduce__(self) -> tuple[Any, ...]:
        return Terms.unpack, (self.pack(),)
