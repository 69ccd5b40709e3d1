"""What tied values mean: point masses, rounding, or rows that were repeated."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from pyl1kde._typing import Floats, Interval, Ints, Mask
from pyl1kde.sample import Sample

AtomRule = Literal["auto", "all"] | Sequence[float]

_LEAST_ATOM_COUNT = 5
# Fewer ties than this share of the rows cannot sway a selector.
_NEGLIGIBLE_SHARE = 0.03
_FINE_LATTICE = 4096
_END = 200
_BATCH = 2**15


@dataclass(frozen=True)
class Ties:
    """A reading of a sample's ties.

    Attributes
    ----------
    atoms : dict
        The probability of each point mass, by value.
    step : float
        The step to which the other values were rounded, or 0.
    repeated : bool
        Whether more of them are tied than rounding explains.
    """

    atoms: dict[float, float] = field(default_factory=dict)
    step: float = 0.0
    repeated: bool = False


def read_ties(
    sample: Sample, rule: AtomRule, bounds: Interval
) -> tuple[Ties, Sample | None, Sample | None]:
    """Set the atoms aside, and undo the other ties.

    Returns the reading, the sample less its atoms, and a stand-in for that sample which behaves
    as independent draws from a density. Both are None if every value is an atom.
    """
    if sample.binned is True:
        return Ties(), sample, sample
    is_new = _differs_from_last(sample)
    if rule in ("auto", ()) and _too_few_to_matter(sample, is_new):
        return Ties(), sample, sample
    starts = np.flatnonzero(is_new)
    values, lengths = sample.values[starts], np.diff(starts, append=len(sample))
    counts = lengths if sample.counts is None else np.add.reduceat(sample.counts, starts)
    mass = (
        lengths / len(sample) if sample.weights is None else np.add.reduceat(sample.weights, starts)
    )
    binned = np.broadcast_to(sample.binned, len(sample))[starts]

    # A bin may hide ties as common as its own count, so an atom must stand above the bins too.
    spikes = _spikes(counts) & ~binned
    is_atom = _atoms(values, np.where(binned, 1, counts), spikes, rule)
    atoms = dict(zip(values[is_atom].tolist(), mass[is_atom].tolist(), strict=True))
    if is_atom.all():
        return Ties(atoms), None, None
    rest = sample.subset(~is_atom.repeat(lengths)) if atoms else sample

    # A spike that is not taken as an atom counts once, so that it cannot decide the bandwidth.
    mass[spikes] /= counts[spikes]
    distinct = Sample(values, mass, np.where(spikes, 1, counts), binned).subset(~is_atom)
    # Unequal weights leave fewer effective observations than rows.
    efficiency = 1.0 if rest.counts is not None else rest.size / len(rest)
    step, repeated, untied = _untie(distinct, efficiency, bounds)
    return Ties(atoms, step, repeated), rest, untied


def _untie(distinct: Sample, efficiency: float, bounds: Interval) -> tuple[float, bool, Sample]:
    """The step of any rounding, whether rows are repeated, and the stand-in for the sample."""
    values, mass, counts = distinct.values, distinct.mass, distinct.multiplicity
    exact = np.logical_not(distinct.binned)
    is_tied = (counts[exact] - 1).sum() >= _NEGLIGIBLE_SHARE * counts.sum()
    step = _recording_step(values[exact]) if is_tied else 0.0
    if step and not _overtied(values[exact], counts[exact], step):
        return step, False, _spread(_discounted(distinct, efficiency), step, bounds)
    if mass[exact].sum() > 0.9:
        return step, bool(is_tied), Sample(values, mass)
    copies = min(_copies(distinct.subset(end)) for end in (slice(_END), slice(-_END, None)))
    return step, copies > 1.1, _discounted(distinct, 1 / copies)


def _copies(end: Sample) -> float:
    """How often a row is repeated, judged at an end of binned data, where single values show."""
    exact = np.logical_not(end.binned)
    values, counts = end.values[exact], end.multiplicity[exact]
    return 1.0 if len(values) < 2 or _recording_step(values) else float(counts.mean())


def _discounted(sample: Sample, efficiency: float) -> Sample:
    counts = np.maximum(np.rint(sample.multiplicity * efficiency), 1).astype(np.intp)
    return replace(sample, counts=counts)


def _differs_from_last(sample: Sample) -> Mask:
    """Mark the first of each run of equal values.

    Values that differ by round-off alone, as 0.1 + 0.2 and 0.3 do, count as equal.
    """
    values, is_new = sample.values, np.ones(len(sample), bool)
    low, high = sample.quantile([0.25, 0.75])
    for start in range(0, len(values) - 1, _BATCH):
        batch = values[start : start + _BATCH + 1]
        gaps, marks = batch[1:] - batch[:-1], is_new[start + 1 : start + len(batch)]
        np.greater(gaps, 0, out=marks)
        close = np.flatnonzero(marks & (gaps <= 1e-12 * (high - low)))
        marks[close] = gaps[close] > 1e-12 * np.abs(batch[close])
    return is_new


def _too_few_to_matter(sample: Sample, is_new: Mask) -> bool:
    repeats = len(sample) - np.count_nonzero(is_new)
    if sample.counts is not None or sample.weights is not None:
        # Tied rows must be merged, or their order would decide the splits.
        return not repeats and (sample.counts is None or bool(np.all(sample.binned)))
    if repeats >= _NEGLIGIBLE_SHARE * len(sample):
        return False
    tied, run = np.flatnonzero(~is_new), _LEAST_ATOM_COUNT - 2
    return not (tied[run:] - tied[:-run] == run).any()


def _spikes(rows: Ints) -> Mask:
    """Mark the values that occur far more often than their neighbours."""
    spikes = np.zeros(len(rows), bool)
    suspects = np.flatnonzero(rows >= _LEAST_ATOM_COUNT)
    around = np.pad(rows, 3, constant_values=1)[suspects[:, None] + np.array([0, 1, 2, 4, 5, 6])]
    # The second largest, since a spike may have another beside it.
    usual = np.sort(around, axis=1)[:, -2]
    # Chance ties have a tail no heavier than geometric, at the rate at which other values tie.
    rate = np.clip((np.count_nonzero(rows > 1) - 1) / len(rows), 1e-9, 1 - 1e-9)
    chance = np.minimum(np.log(1000 * len(rows)) / -np.log(rate), 5 * np.sqrt(rows[suspects]))
    spikes[suspects] = rows[suspects] > 3 * usual + chance
    return spikes


def _atoms(values: Floats, rows: Ints, spikes: Mask, rule: AtomRule) -> Mask:
    """Mark the atoms. A single value left over is one too, since it has no density."""
    everything = np.ones(len(values), bool)
    if not isinstance(rule, str):
        if absent := sorted(set(rule) - set(values[np.isin(values, rule)])):
            raise ValueError(f"atoms must be values of the data, and {absent[0]!r} is not")
        named = np.isin(values, rule)
        return named if np.count_nonzero(~named) > 1 else everything
    if rule == "all" or np.count_nonzero(~spikes) < 2:
        return everything
    return everything if _discrete(values[~spikes], rows[~spikes], bool(spikes.any())) else spikes


def _discrete(values: Floats, rows: Ints, beside_spikes: bool) -> bool:
    """Whether the values are too few, or one of them too common, to come from a density."""
    n, most = float(rows.sum()), rows.max()
    if len(values) <= 8 and np.median(rows) >= _LEAST_ATOM_COUNT:
        return True
    if not _recording_step(values):
        # Such ties would count as repeated rows, of which too few differ to show a curve.
        return bool(n > 10 * len(values) and n**2 < 20 * (rows @ (rows * 1.0)))
    over_a_fifth = most > n / 5 + 0.8 * np.sqrt(n)
    return bool(over_a_fifth and most >= (2 if beside_spikes else _LEAST_ATOM_COUNT))


def _recording_step(values: Floats) -> float:
    """The step of the lattice on which the distinct values lie, or 0.

    The lattice need not be exact: seconds written as minutes to three decimals still have one.
    """
    gaps = values[1:] - values[:-1]
    gaps = np.sort(gaps[:: len(gaps) // 4096 + 1])
    for trial in gaps[(np.array([0.5, 0.25, 0.1, 0.0]) * len(gaps)).astype(np.intp)]:
        multiples = gaps[gaps < 4.5 * trial] / trial
        whole = np.maximum(np.rint(multiples), 1)
        # A few gaps fit a loose lattice by chance, but not an exact one.
        fits = np.abs(multiples - whole) < (0.15 if len(multiples) >= 20 else 1e-4)
        if fits.mean() >= 0.85 and fits.sum() >= min(3, len(gaps)):
            return float(trial * multiples[fits].sum() / whole[fits].sum())
    return 0.0


def _overtied(values: Floats, rows: Ints, step: float) -> bool:
    """Whether pairs on one value far outnumber pairs one step apart, which rounding matches."""
    counts = rows.astype(float)
    same = counts @ (counts - 1)
    adjacent = (counts[1:] * counts[:-1]) @ (values[1:] - values[:-1] < 1.5 * step)
    # Large counts differ because the density does; repetition hides in small ones.
    return bool(counts.mean() < 20 and same > 1.5 * adjacent + 4 * np.sqrt(same))


def _spread(distinct: Sample, step: float, bounds: Interval) -> Sample:
    """Share each value's observations evenly over the interval that was rounded to it."""
    values = distinct.values
    # Where a lattice is fine, it is already as good as continuous.
    coarse = (distinct.mass > 1 / _FINE_LATTICE) | (len(values) <= _FINE_LATTICE)
    if not coarse.any():
        return distinct
    halves = np.minimum(values[1:] - values[:-1], step) / 2
    low = np.maximum(values - np.append(step / 2, halves), bounds[0])
    high = np.minimum(values + np.append(halves, step / 2), bounds[1])
    return distinct.spread(low, high, coarse)
