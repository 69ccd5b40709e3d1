"""Progress bars for long work."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def progress(items: Iterable[T], description: str) -> Iterator[T]:
    """Show a bar on standard error, but only once the work has taken two seconds."""
    from tqdm import tqdm

    yield from tqdm(items, description, delay=2, leave=False)


def batches(total: int, cost_each: int, description: str) -> Iterator[int]:
    """Split `total` repetitions into batches of about a million array elements."""
    size = max(1, 2**20 // cost_each)
    return progress([min(size, total - done) for done in range(0, total, size)], description)
