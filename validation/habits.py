"""Ways in which people write numbers down, and smooth densities to write down in them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import stats

from pyl1kde import L1KDEResults
from pyl1kde._typing import Floats

Rng = np.random.Generator


class Habit(NamedTuple):
    """A way of recording. It may also move a true share of the rows to zero, or to a top code."""

    record: Callable[[Floats, Rng], Floats]
    zeros: float = 0.0
    top_coded: float = 0.0
    logged: bool = False


def rounded(x: Floats, step: float | Floats) -> Floats:
    return np.round(x / step) * step


def heaped(x: Floats, rng: Rng, shares: dict[float, float]) -> Floats:
    return rounded(x, rng.choice(list(shares), len(x), p=list(shares.values())))


def ages(x: Floats, rng: Rng) -> Floats:
    return heaped(x, rng, {1: 0.5, 5: 0.35, 10: 0.15})


def deflated(x: Floats, rng: Rng) -> Floats:
    prices = rng.choice([1.0, 1.13, 1.31], len(x))
    return np.round(heaped(x * prices, rng, {0.01: 0.3, 1: 0.3, 5: 0.4}) / prices, 2)


def two_digits(x: Floats, rng: Rng) -> Floats:
    return rounded(x, 10 ** np.floor(np.log10(1.5 * x) - 1) / 1.5)


def repeated(x: Floats, rng: Rng) -> Floats:
    return x.repeat(rng.geometric(1 / 4, len(x)))


#: These were in view when the constants were set.
TUNED = {
    "whole units": Habit(lambda x, rng: rounded(x, 1)),
    "converted twice": Habit(lambda x, rng: rounded(rounded(x, 1) / 1.8, 0.1) * 1.8),
    "two instruments": Habit(lambda x, rng: rounded(heaped(x, rng, {1: 0.9, 1.8: 0.1}), 0.18)),
    "even digits": Habit(lambda x, rng: heaped(x, rng, {1: 0.15, 2: 0.85})),
    "fives and tens": Habit(ages),
    "exact or fives": Habit(lambda x, rng: heaped(x, rng, {1e-6: 0.6, 5: 0.4})),
    "deflated": Habit(deflated),
    "two digits": Habit(two_digits),
    "logged": Habit(lambda x, rng: np.log(ages(x, rng)), logged=True),
    "item means": Habit(lambda x, rng: rounded(x, 12 / rng.integers(3, 13, len(x)))),
    "repeated rows": Habit(repeated),
    "sticky chain": Habit(lambda x, rng: x.repeat(rng.lognormal(1.5, 1, len(x)).astype(int) + 1)),
    "zeros and heaps": Habit(ages, zeros=0.2),
    "top-coded, rounded": Habit(lambda x, rng: rounded(x, 0.5), top_coded=0.04),
}
#: These were not.
FURTHER = {
    "pounds or kilos": Habit(lambda x, rng: heaped(x, rng, {1: 0.4, 0.4536: 0.3, 2.268: 0.3})),
    "months and years": Habit(lambda x, rng: heaped(x, rng, {0.5: 0.6, 3: 0.15, 6: 0.25})),
    "weak heaps": Habit(lambda x, rng: heaped(x, rng, {1: 0.9, 10: 0.1})),
    "coarse": Habit(lambda x, rng: rounded(x, 4)),
    "a few imputed": Habit(lambda x, rng: heaped(x, rng, {1: 0.98, 1e-9: 0.02})),
    "squared roots": Habit(lambda x, rng: rounded(np.sqrt(x), 0.1) ** 2),
    "rounded panel": Habit(lambda x, rng: repeated(rounded(x, 0.5), rng)),
    "resampled": Habit(lambda x, rng: rng.choice(x, len(x))),
    "top-coded heaps": Habit(lambda x, rng: heaped(x, rng, {1: 0.7, 5: 0.3}), top_coded=0.1),
    "few zeros": Habit(lambda x, rng: rounded(x, 0.1), zeros=0.04),
}
HABITS = TUNED | FURTHER

_GRID = np.linspace(1, 800, 80_000)


class Truth:
    """A mixture of SciPy's distributions."""

    def __init__(self, *parts: tuple[float, stats.rv_continuous]) -> None:
        self._parts = parts
        self._cdf = sum(share * law.cdf(_GRID) for share, law in parts)

    def pdf(self, x: Floats) -> Floats:
        return sum(share * law.pdf(x) for share, law in self._parts)

    def ppf(self, p: Floats) -> Floats:
        return np.interp(p, self._cdf, _GRID)


TRUTHS = {
    "normal": Truth((1, stats.norm(90, 13))),
    "bimodal": Truth((0.5, stats.norm(60, 8)), (0.5, stats.norm(95, 8))),
    "skewed": Truth((1, stats.lognorm(0.5, 15, 50))),
    "seasons": Truth((0.65, stats.norm(80, 13)), (0.35, stats.norm(108, 7))),
}


def top_code(habit: Habit, truth: Truth) -> float:
    return float(np.round(truth.ppf(1 - habit.top_coded))) if habit.top_coded else np.inf


def record(habit: Habit, truth: Truth, n: int, rng: Rng) -> Floats:
    seen = np.minimum(habit.record(truth.ppf(rng.random(n)), rng), top_code(habit, truth))
    return np.where(rng.random(len(seen)) < habit.zeros, 0, seen)


def l1_error(res: L1KDEResults, habit: Habit, truth: Truth) -> float:
    """The distance to the density behind the record, with its atom. A false atom counts in full."""
    x, cap = truth.ppf((np.arange(2048) + 0.5) / 2048), top_code(habit, truth)
    fitted = res.pdf(np.log(x)) / x if habit.logged else res.pdf(x)
    missed = np.maximum(1 - habit.zeros - fitted / truth.pdf(x), 0) * (x < cap)
    atom = habit.zeros + np.mean(x >= cap) - res.atoms.get(0.0 if habit.zeros else cap, 0)
    return float(2 * (missed.mean() + max(atom, 0)))
