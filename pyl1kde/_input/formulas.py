"""Formulas: ``"~ x"`` names a variable, and ``"x ~ group"`` also splits it."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import formulaic
import numpy as np
import pandas as pd
from formulaic.parser.types import Term

from pyl1kde._input.arrays import taken
from pyl1kde._input.counts import as_counts
from pyl1kde._input.frames import as_pandas
from pyl1kde._input.rows import as_weights, check_index
from pyl1kde._input.terms import Expression, Terms, names_in
from pyl1kde._typing import Floats


class Selected(NamedTuple):
    """What a formula selects. `groups` is None for a one-sided formula."""

    terms: Terms
    endog: pd.DataFrame
    groups: pd.DataFrame | None
    weights: Floats | None
    counts: Floats | None


def evaluate(
    formula: str, data: Any, subset: Any, weights: Any, counts: Any, context: Mapping[str, Any]
) -> Selected:
    """Read the formula's columns, the weights and the counts from the rows in `subset`."""
    data = as_pandas(data, "data")
    if not isinstance(data, pd.DataFrame | Mapping):
        raise TypeError(f"data must be a DataFrame or a dict of columns; got {type(data).__name__}")
    frame = pd.DataFrame(data)
    variables, by = _parse(formula)
    frame = frame.assign(**_callers_columns(variables | by, frame, context))
    weights = as_weights(_column(weights, frame, "weights"), frame, len(frame))
    counts = as_counts(_column(counts, frame, "freq_weights"), frame, len(frame))
    if subset is not None:
        places = pd.Series(np.arange(len(frame)), frame.index)
        rows = np.atleast_1d(places.loc[as_pandas(subset, "subset")])
        frame, weights, counts = frame.iloc[rows], taken(weights, rows), taken(counts, rows)
    terms = _learn(variables, frame, context)
    groups = _learn(by, frame, context).evaluate(frame) if by else None
    endog = terms.evaluate(frame)
    endog.attrs = getattr(data, "attrs", {})
    return Selected(terms, endog, groups, weights, counts)


def names_used(formula: str) -> tuple[list[str], list[str], set[str]]:
    """The variables, the grouping terms, and every name in them."""
    variables, by = _parse(formula)
    return list(variables), list(by), _names(variables | by)


def _names(terms: dict[str, bool]) -> set[str]:
    return {name for text, code in terms.items() for name in (names_in(text) if code else [text])}


def _parse(formula: str) -> tuple[dict[str, bool], dict[str, bool]]:
    """The text of each variable and of each grouping term, and whether it is code."""
    if not isinstance(formula, str):
        raise TypeError(f'formula must be text such as "~ income"; got {formula!r}')
    try:
        parsed = formulaic.Formula(formula)
    except (formulaic.errors.FormulaicError, SyntaxError) as error:
        raise ValueError(f"formula {formula!r} cannot be parsed: {error}") from None
    variables, by = map(_side, (parsed.lhs, parsed.rhs) if hasattr(parsed, "lhs") else (parsed, []))
    if not variables:
        raise ValueError(f'formula must name a variable, as in "~ income"; got {formula!r}')
    return variables, by


def _side(terms: Any) -> dict[str, bool]:
    side = {}
    for term in terms:
        if not isinstance(term, Term):
            raise ValueError('formula cannot hold |; join terms with +, as in "x ~ g + k"')
        if len(term.factors) > 1:
            raise ValueError(f"formula cannot hold the interaction {term}; join terms with +")
        (factor,) = term.factors
        # Groups are categories whatever their type, so a bare C() adds nothing.
        if bare := re.fullmatch(r"C\((\w+)\)", factor.expr):
            side[bare[1]] = False
        elif factor.expr != "1":
            side[factor.expr] = factor.eval_method.value == "python"
    return side


def _callers_columns(
    terms: dict[str, bool], frame: pd.DataFrame, context: Mapping[str, Any]
) -> dict[str, Any]:
    """The caller's arrays that the terms name and that have a value for each row."""
    columns = {
        name: context[name]
        for name in _names(terms) - set(frame)
        if getattr(context.get(name), "shape", None) == (len(frame),)
    }
    for name, column in columns.items():
        check_index(column, frame, name)
    return columns


def _learn(side: dict[str, bool], frame: pd.DataFrame, context: Mapping[str, Any]) -> Terms:
    expressions: dict[str, Expression | None] = {}
    for text, is_code in side.items():
        if not is_code and text not in frame.columns:
            raise ValueError(f"formula names {text!r}, but the columns are {list(frame.columns)}")
        expressions[text] = (
            None if text in frame.columns else Expression.learn(text, frame, context)
        )
    return Terms(expressions)


def _column(given: Any, frame: pd.DataFrame, name: str) -> Any:
    if not isinstance(given, str):
        return given
    if given not in frame.columns:
        raise ValueError(f"{name} must name one of {list(frame.columns)}; got {given!r}")
    return frame[given]
