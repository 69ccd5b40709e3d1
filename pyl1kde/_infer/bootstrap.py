"""The one bootstrap: any number that a fit gives, with its interval."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeVar, cast

import numpy as np

from pyl1kde._infer.fit import Fit
from pyl1kde._infer.joint_fit import JointFit
from pyl1kde._infer.progress import progress
from pyl1kde._infer.reweighting import FAR, Reweighting
from pyl1kde._input.units import Clock
from pyl1kde._typing import Floats

Record = TypeVar("Record", bound=Fit | JointFit)

REPLICATES = 1000
# A normal law has this share within one standard deviation below its mean, and as much above.
_ONE_SD = 0.3413


@dataclass(frozen=True, eq=False)
class Replicates:
    """A statistic's `estimate`, and its `values` on resamples, in rows."""

    estimate: Floats
    values: Floats
    statistic: Callable[[Any], Floats]
    reweighting: Reweighting | None

    @classmethod
    def of(
        cls,
        fit: Record,
        statistic: Callable[[Record], Floats],
        count: int,
        rng: np.random.Generator,
    ) -> "Replicates":
        estimate, values, record = statistic(fit), [], cast(Fit | JointFit, fit)
        resamples: Iterator[Any]
        with np.errstate(all="ignore"):
            if isinstance(record, Fit):
                reweighting = Reweighting(record)
                resamples = reweighting.resampled_fits(count, rng)
            else:
                reweighting, resamples = None, (record.resampled(rng) for _ in range(count))
            for _ in progress(range(count), "Resampling"):
                values.append(statistic(cast(Record, next(resamples))))
                if values[-1].shape != estimate.shape:
                    raise ValueError(
                        f"statistic must give as many numbers for each resample as for the fit, "
                        f"{estimate.size}; got {values[-1].size}"
                    )
        return cls(estimate, np.array(values), statistic, reweighting)

    @property
    def standard_error(self) -> Floats:
        """Half the length of the central 68%, which a heavy tail of resamples cannot sway."""
        lower, upper = self._percentiles(0.5 - _ONE_SD)
        with np.errstate(invalid="ignore"):
            return np.asarray(upper - lower) / 2

    def _percentiles(self, share: float) -> Floats:
        """The limits with `share` outside each. A value that is unknown may lie on either side."""
        unknown, count = np.isnan(self.values), len(self.values)
        # Blom's position, at which a normal law's quantile has no bias.
        rank, part = divmod(max(share * (count + 0.25) - 0.625, 0), 1)
        limits = []
        for sign in (1, -1):
            ordered = np.sort(np.where(unknown, -np.inf, sign * self.values), axis=0)
            outer, inner = ordered[int(rank) : int(rank) + 2]
            with np.errstate(invalid="ignore"):
                step = np.nan_to_num(inner - outer, posinf=0)
            limits.append(sign * (outer + part * step))
        return np.array(limits)

    @np.errstate(all="ignore")
    def interval(self, alpha: float) -> Floats:
        """Rows of the lower and the upper limits, which take in the estimate."""
        reached = [self.estimate, *self._percentiles(alpha / 2)]
        if self.reweighting and self.reweighting.has_ends:
            reached += [self._with_unseen(self.reweighting, side, alpha) for side in (0, 1)]
        return np.array([np.fmin.reduce(reached), np.fmax.reduce(reached)])

    def _with_unseen(self, rows: Reweighting, side: int, alpha: float) -> Floats:
        """How far each number can be moved by as much mass beyond the rows as chance could hide.

        A tail probability depends on that mass but not on its place, and so is bounded by it. A far
        quantile follows the place whatever the mass, and so has no bound but the support's. A mean
        depends on both. It rests on the resamples' tails, and gets NaN here.
        """

        def under(nearer: float, mass: float) -> Floats:
            unseen = rows.with_unseen(side, rows.far_place(side, nearer), mass)
            found = self.statistic(replace(rows.fit, distribution=unseen))
            return found if found.shape == self.estimate.shape else np.nan * self.estimate

        mass = min(1 - (alpha / 2) ** (1 / rows.size), 0.9)
        moved, is_dated = under(0, mass), isinstance(rows.fit.data.units, Clock)
        shift = moved - under(0, 0)
        by_place, by_mass = (
            ~(np.abs(other - moved) <= 1e-6 * np.abs(shift))
            for other in (under(1e-3, mass), under(0, 1.05 * mass))
        )
        if (is_lost := np.isnan(moved) & ~np.isnan(self.estimate)).any() and is_dated:
            # No type of time reaches so far. What follows a place one range away is unbounded too.
            nearby = under(1 - 1 / FAR, mass) - under(1 - 1 / FAR, 0)
            lengths = np.abs(nearby) / np.ptp(rows.fit.data.sample.ends)
            shift = np.where(is_lost, nearby, shift)
            by_mass = np.where(is_lost, ~(lengths > 0.9), by_mass)
        furthest = shift * np.inf if np.isinf(rows.support[side]) else moved
        return np.where(by_place, np.where(by_mass, np.nan, furthest), moved)
