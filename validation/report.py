"""What the studies share: where figures go, and how tables print."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

OUTPUT = Path("build/validation")


def show(title: str, table: pd.DataFrame | pd.Series, digits: int = 3) -> None:
    print(f"\n{title}\n{table.round(digits).to_string()}")


class Bar(NamedTuple):
    """What was measured, its value, and the most that it may be."""

    label: str
    value: float
    most: float


def judge(bars: Sequence[Bar]) -> int:
    """Print the bars, and return the exit status: 1 if any is missed."""
    print()
    for label, value, most in bars:
        print(f"{label:56}{value:9.3g}  {'<=' if value <= most else 'MISSES'} {most:g}")
    return int(any(not bar.value <= bar.most for bar in bars))


def geometric_mean(values: pd.Series) -> float:
    return float(np.exp(np.log(values).mean()))
