"""Formulas: ``"~ x"`` names a variable, and ``"x ~ group"`` also splits it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import formulaic
import numpy as np
import pandas as pd

from pyl1kde.inputs import as_weights


@dataclass(frozen=True)
class Terms:
    """The terms of one side of a formula: a column's name, or an expression ready to reuse."""

    terms: dict[str, Any]

    @classmethod
    def learn(cls, side: Any, data: pd.DataFrame, context: Mapping[str, Any]) -> "Terms":
        terms: dict[str, Any] = {}
        for term in side:
            text = term.factors[0].expr
            if len(term.factors) > 1:
                raise ValueError(f"formula cannot hold the interaction {term}; join terms with +")
            # Groups are categories whatever their type, so C() adds nothing.
            name = re.sub(r"^C\((\w+)\)$", r"\1", text)
            if name in data.columns:
                terms[name] = None
            elif text != "1":
                terms[text] = _expression(term, data, context)
        return cls(terms)

    def evaluate(self, data: pd.DataFrame, context: Mapping[str, Any]) -> pd.DataFrame:
        try:
            columns = {
                name: data[name].array
                if spec is None
                else spec.get_model_matrix(data, context=context).to_numpy()[:, 0]
                for name, spec in self.terms.items()
            }
        except (KeyError, formulaic.errors.FormulaicError) as error:
            raise ValueError(
                f"{list(self.terms)} cannot be evaluated on the columns {list(data.columns)}; "
                "pass the values themselves"
            ) from error
        return pd.DataFrame(columns, index=data.index)


def _expression(term: Any, data: pd.DataFrame, context: Mapping[str, Any]) -> Any:
    try:
        matrix = formulaic.Formula([term]).get_model_matrix(
            data, context=context, na_action="ignore"
        )
    except formulaic.errors.FormulaicError as error:
        raise ValueError(
            f"formula term {term} cannot be evaluated on the columns {list(data.columns)}: {error}"
        ) from None
    if matrix.shape[1] != 1:
        raise TypeError(f"formula term {term} must give one column of numbers")
    return matrix.model_spec


@dataclass(frozen=True)
class Columns:
    """What a formula selects. `groups` is None for a one-sided formula."""

    terms: Terms
    endog: pd.DataFrame
    groups: pd.DataFrame | None
    weights: Any


def evaluate(
    formula: str, data: Any, subset: Any, weights: Any, context: Mapping[str, Any]
) -> Columns:
    """Read the formula's columns and the weights from the rows in `subset`."""
    if not isinstance(formula, str):
        raise TypeError(f'formula must be text such as "~ income"; got {formula!r}')
    if not isinstance(data, pd.DataFrame | Mapping):
        raise TypeError(f"data must be a DataFrame or a dict of columns; got {type(data).__name__}")
    frame = pd.DataFrame(data)
    weights = _weights(weights, frame)
    if subset is not None:
        rows = pd.Series(np.arange(len(frame)), frame.index).loc[subset].to_numpy()
        frame, weights = frame.iloc[rows], None if weights is None else weights.iloc[rows]
    try:
        parsed = formulaic.Formula(formula)
    except (formulaic.errors.FormulaicError, SyntaxError) as error:
        raise ValueError(f"formula {formula!r} cannot be parsed: {error}") from None

    two_sided = hasattr(parsed, "lhs")
    terms = Terms.learn(parsed.lhs if two_sided else parsed, frame, context)
    if not terms.terms:
        raise ValueError(f'formula must name a variable, as in "~ income"; got {formula!r}')
    by = Terms.learn(parsed.rhs if two_sided else [], frame, context)
    groups = by.evaluate(frame, context) if by.terms else None
    return Columns(terms, terms.evaluate(frame, context), groups, weights)


def _weights(weights: Any, frame: pd.DataFrame) -> Any:
    if isinstance(weights, str):
        if weights not in frame.columns:
            raise ValueError(f"weights must name one of {list(frame.columns)}; got {weights!r}")
        weights = frame[weights]
    checked = as_weights(weights, frame, len(frame))
    return None if checked is None else pd.Series(checked, frame.index)
