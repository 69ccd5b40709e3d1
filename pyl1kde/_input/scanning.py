"""Passes over a long column, in blocks that threads can share.

The blocks depend on the length alone, so a result is the same with any number of threads.
"""

import os
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import TypeVar

import numpy as np

from pyl1kde._typing import Floats, Interval

Result = TypeVar("Result")

# A shorter block would not repay its thread.
_SHORTEST_BLOCK, _MOST_BLOCKS = 2**18, 8
# Short enough for the cache, and long enough that threads seldom wait for the interpreter.
BATCH = 2**15


def in_blocks(function: Callable[[slice], Result], length: int) -> list[Result]:
    """The function's result on each block of rows, in their order."""
    if length < 2 * _SHORTEST_BLOCK:
        return [function(slice(0, length))]
    from concurrent.futures import ThreadPoolExecutor

    count = min(2 ** ((length // _SHORTEST_BLOCK).bit_length() - 1), _MOST_BLOCKS)
    cuts = pairwise(length * place // count for place in range(count + 1))
    with ThreadPoolExecutor(_threads()) as pool:
        # A new thread does not inherit NumPy's error state.
        return list(pool.map(np.errstate(**np.geterr())(function), (slice(*c) for c in cuts)))


def batches(block: slice) -> Iterator[slice]:
    starts = range(block.start, block.stop, BATCH)
    return (slice(start, min(start + BATCH, block.stop)) for start in starts)


def extremes(values: Floats) -> Interval:
    """The least and the greatest of some values, which are NaN if any value is."""

    def of_block(block: slice) -> Floats:
        return np.array([(values[rows].min(), values[rows].max()) for rows in batches(block)])

    if len(values) <= BATCH:
        return float(values.min(initial=np.inf)), float(values.max(initial=-np.inf))
    found = np.concatenate(in_blocks(of_block, len(values)))
    return float(found.min()), float(found.max())


def copy_of(values: Floats) -> Floats:
    copy = np.empty(values.shape)
    in_blocks(lambda block: np.copyto(copy[block], values[block]), len(values))
    return copy


def _threads() -> int:
    """The cores that this process may use, or fewer if OMP_NUM_THREADS asks for that."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limit = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0]
    return max(min(cores or 1, int(limit) if limit.isdecimal() else _MOST_BLOCKS), 1)
