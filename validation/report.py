"""What the studies share: where figures go, and how tables print."""

from pathlib import Path

import numpy as np
import pandas as pd

OUTPUT = Path("build/validation")


def show(title: str, table: pd.DataFrame, digits: int = 3) -> None:
    print(f"\n{title}\n{table.round(digits).to_string()}")


def geometric_mean(values: pd.Series) -> float:
    return float(np.exp(np.log(values).mean()))
