"""Strata that leave some chance to the combinations of atoms that no row has.

The chance is that of one imagined row whose variables are independent. So each atom keeps its
probability, and the dependence is weakened by only one part in n.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from math import log1p, prod

import numpy as np

from pyl1kde._estimate.joint.strata import Strata, Stratum
from pyl1kde._sample.cloud import totals
from pyl1kde._typing import Floats

# The imagined row needs only the outline of each variable's density.
_COMPONENTS = 32


@dataclass(frozen=True, eq=False)
class Hedged(Strata):
    """With probability `chance`, each variable comes from its entry in `columns` instead.

    The `members` are the strata that have rows, and their shares add up to 1.
    """

    chance: float
    columns: tuple[Strata, ...]

    @property
    def plainest(self) -> Strata:
        return self

    @property
    def line(self) -> Strata:
        parts = (self.members, 1 - self.chance), (self.columns[0].members, self.chance)
        return Strata.merging([s._replace(share=s.share * p) for each, p in parts for s in each])

    @cached_property
    def atoms(self) -> list[dict[float, float]]:
        return [
            {at: p * self.chance + own.get(at, 0) * (1 - self.chance) for at, p in each.items()}
            for own, (each,) in zip(
                Strata(self.members).atoms, (c.atoms for c in self.columns), strict=True
            )
        ]

    def _log_parts(self, points: Floats) -> tuple[Floats, Floats]:
        apart = sum(each.logpdf(x[None]) for each, x in zip(self.columns, points, strict=True))
        return log1p(-self.chance) + super().logpdf(points), np.log(self.chance) + apart

    def logpdf(self, points: Floats) -> Floats:
        return np.asarray(np.logaddexp(*self._log_parts(points)))

    log_likelihoods = logpdf

    @property
    def uniforms(self) -> int:
        return 1 + sum(column.uniforms for column in self.columns)

    def draw(self, levels: Floats) -> Floats:
        points, is_apart = super().draw(levels[1:]), levels[0] < self.chance
        own = np.split(levels[1:, is_apart], len(self.columns))
        for x, column, each in zip(points, self.columns, own, strict=True):
            x[is_apart] = column.draw(each)[0]
        return points

    def marginal(self, variables: list[int]) -> "Hedged":
        columns = tuple(self.columns[axis] for axis in variables)
        return Hedged(super().marginal(variables).members, self.chance, columns)

    def conditional(self, variables: list[int], values: Floats) -> Strata:
        (seen,), (apart,) = self.marginal(variables)._log_parts(values[:, None])
        strata, chance = super().conditional(variables, values), 1 / (1 + np.exp(seen - apart))
        columns = tuple(each for axis, each in enumerate(self.columns) if axis not in variables)
        return Hedged(strata.members, float(chance), columns) if chance else strata


def hedged(strata: Strata, size: float) -> Strata:
    """The strata of `size` observations, hedged if they lack some combination."""
    kinds = [len(np.unique(x)) for x in strata.keys.T]
    if len(strata.members) == prod(kinds):
        return strata
    margins = (strata.marginal([axis]).members for axis in range(len(kinds)))
    columns = tuple(Strata(tuple(map(_outlined, each))) for each in margins)
    return Hedged(strata.members, 1 / (size + 1), columns)


def _outlined(stratum: Stratum) -> Stratum:
    """A stratum of one variable, with each run of components merged into one with its moments."""
    if (estimate := stratum.estimate) is None:
        return stratum
    fine = estimate.mapped.mixture
    order = fine.means[0].argsort()
    mass, means, variances = fine.mass[order], fine.means[0, order], fine.covariances[order, 0, 0]
    # Runs are of equal length, not mass, which keeps the light components of the tails apart.
    count = min(_COMPONENTS, len(mass))
    run = np.arange(len(mass)) * count // len(mass)
    sums = totals(run, mass, count)
    centres = totals(run, mass * means, count) / sums
    spreads = totals(run, mass * (variances + (means - centres[run]) ** 2), count) / sums
    coarse = replace(fine, mass=sums, means=centres[None], covariances=spreads[:, None, None])
    return stratum._replace(
        estimate=replace(estimate, mapped=replace(estimate.mapped, free=coarse))
    )
