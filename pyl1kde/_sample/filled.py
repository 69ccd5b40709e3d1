"""A sample of exact rows, and of points that stand in for rows known only as intervals."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pyl1kde._sample.sample import Sample
from pyl1kde._typing import Interval


class Beyond(NamedTuple):
    """Where censoring ends the data on each side, and the probability that lies past it."""

    lower: float = -np.inf
    upper: float = np.inf
    below: float = 0.0
    above: float = 0.0

    @property
    def mass(self) -> float:
        return self.below + self.above

    @property
    def known(self) -> Interval:
        return self.lower, self.upper


@dataclass(frozen=True, eq=False, kw_only=True)
class Filled(Sample):
    """The union of the `exact` rows, which have `share` of the mass, and the `laid` points."""

    exact: Sample
    laid: Sample
    share: float

    @classmethod
    def of(cls, exact: Sample, laid: Sample, share: float) -> "Filled":
        parts = [(part, mass) for part, mass in ((exact, share), (laid, 1 - share)) if len(part)]
        columns = [(part.values, mass * part.mass, part.multiplicity) for part, mass in parts]
        values, masses, counts = map(np.concatenate, zip(*columns, strict=True))
        order = np.argsort(values, kind="stable")
        masses = masses[order] / masses.sum()
        return cls(values[order], masses, counts[order], exact=exact, laid=laid, share=share)

    def between(self, low: float, high: float) -> Sample:
        """The rows above `low` and up to `high`."""
        parts, masses = [], []
        for part, share in ((self.exact, self.share), (self.laid, 1 - self.share)):
            inside = slice(*part.values.searchsorted([low, high], "right"))
            masses.append(share * part.mass[inside].sum() if len(part) else 0.0)
            parts.append(part.subset(inside))
        exact, laid = parts
        return Filled.of(exact, laid, masses[0] / sum(masses)) if len(laid) else exact

    def singly(self) -> Sample:
        raise ValueError(
            'this bw needs exact rows, and some are intervals; use bw="yatracos" or a number'
        )
