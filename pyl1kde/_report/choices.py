"""The options of a plot, which Python and R share."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np

CURVES = "density", "cdf", "sf"
ARRANGEMENTS = "overlay", "ridge", "violin", "facet"


@dataclass(frozen=True)
class Choices:
    """What to draw. The fields are the arguments of ``plot``, with `kind` parted in two."""

    curve: str = "density"
    arrangement: str = "overlay"
    band: str | None = None
    log: bool = False
    hist: bool = False
    fill: bool = False
    rug: bool = False
    scale_by_size: bool = False
    rng: int = 0

    @property
    def has_rows(self) -> bool:
        """Whether each group has a row of its own, in place of an axis of heights."""
        return self.arrangement in ("ridge", "violin")


def read_choices(kind: Any, is_grouped: bool, **options: Any) -> Choices:
    """Check the options. A `fill` of None fills ridges and violins that have no histogram."""
    kinds = ARRANGEMENTS + CURVES if is_grouped else CURVES
    if not isinstance(kind, str) or kind not in kinds:
        whose = "for groups" if is_grouped else "for one fit"
        raise ValueError(f"kind must be one of {', '.join(kinds)} {whose}; got {kind!r}")
    named: dict[str, Any] = {"curve" if kind in CURVES else "arrangement": kind}
    if options.get("fill") is None:
        options["fill"] = Choices(**named).has_rows and options.get("hist") is not True
    choices = Choices(**named, **options)
    for name in (field.name for field in fields(Choices) if field.type is bool):
        if not isinstance(value := getattr(choices, name), bool | np.bool_):
            raise TypeError(f"{name} must be True or False; got {value!r}")
    return choices
