"""Long arrays a piece at a time, so that scratch stays in the processor's cache."""

from collections.abc import Callable, Iterator

import numpy as np

from subgrad.optim.problem import Array
from subgrad.pacing import checkpoint

CACHED_NUMBERS = 50_000

Work = Callable[[Array], Array]
"""From points, one a row, to a result for each."""


def spans(length: int, most: int) -> Iterator[slice]:
    """Equal slices that cover range(length), each no longer than `most` unless that is 0."""
    count = -(-length // max(most, 1))
    for index in range(count):
        if index:
            checkpoint()
        yield slice(length * index // count, length * (index + 1) // count)


def in_chunks(work: Work, points: Array, width: int) -> Array:
    """work(points), a few rows at a time, where each row needs `width` numbers of scratch."""
    if len(points) * width <= CACHED_NUMBERS:
        return work(points)
    parts = spans(len(points), CACHED_NUMBERS // width)
    return np.concatenate([work(points[part]) for part in parts])
