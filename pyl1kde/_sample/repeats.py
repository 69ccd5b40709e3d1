"""A large column of few distinct values made into a table by counting, and not by sorting."""

import numpy as np

from pyl1kde._typing import Counts, Floats, Ints

_MOST_PROBED, _LEAST_STRIDE = 2**14, 32
# Counting pays if the probed rows hold each of their values this often.
_LEAST_REPEAT = 3
_SLOT_BITS = 16
_BATCH = 2**15
# Fibonacci hashing: 2**64 over the golden ratio.
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def count_repeats(values: Floats) -> tuple[Floats, Counts] | None:
    """The ascending distinct values and the rows at each, or None if few rows seem to repeat.

    The values of some probed rows each take a slot of a hash table. Only rows that do not find
    their own value in their slot are sorted.
    """
    probed = values[:: max(len(values) // _MOST_PROBED, _LEAST_STRIDE)]
    common, often = np.unique(probed, return_counts=True)
    if _LEAST_REPEAT * len(common) > len(probed):
        return None
    # Where values share a slot, the commonest comes last and keeps it.
    common, owners = common[often.argsort()], np.full(2**_SLOT_BITS, np.nan)
    owners[_slots(common)] = common
    counts, strays = np.zeros(len(owners), np.int64), []
    for start in range(0, len(values), _BATCH):
        batch = values[start : start + _BATCH]
        slots = _slots(batch)
        np.add.at(counts, slots, 1)
        strays.append(batch[owners.take(slots) != batch])
    rest = np.concatenate(strays)
    np.subtract.at(counts, _slots(rest), 1)
    rare, times = np.unique(rest, return_counts=True)
    (taken,) = counts.nonzero()
    # Zero has two signs, and so may come twice.
    distinct, line = np.unique(np.append(owners[taken], rare), return_inverse=True)
    return distinct, np.bincount(line, np.append(counts[taken], times)).astype(np.int64)


def _slots(values: Floats) -> Ints:
    hashes = values.view(np.uint64) * _MULTIPLIER
    hashes >>= 64 - _SLOT_BITS
    return hashes.view(np.int64)
