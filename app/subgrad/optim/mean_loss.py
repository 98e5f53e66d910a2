"""The data's part of a linear model's objective, read from memory as seldom as may be."""

from collections.abc import Callable

import numpy as np

from subgrad.optim.blocks import in_chunks, spans
from subgrad.optim.losses import Loss
from subgrad.optim.problem import Array
from subgrad.pacing import checkpoint

# Enough for BLAS to share a product among its threads, and few enough to stay in cache.
BLOCK_NUMBERS = 1_000_000
TILE_ROWS = 1_024


class MeanLoss:
    """Σᵢ loss(Xᵢ·θ, yᵢ) / count, where `count` may include rows that were left out."""

    def __init__(self, loss: Loss, X: Array, y: Array, count: int | None = None) -> None:
        self.loss, self.X, self.y = loss, X, y
        self.count = count or len(y)
        self._blocks = [(X[part], y[part]) for part in spans(len(y), BLOCK_NUMBERS // X.shape[1])]

    def gradient(self, theta: Array) -> Array:
        """A (sub)gradient. Both products use a block while it is at hand."""
        slope = self.loss.slope
        if len(self._blocks) == 1:
            total: Array = slope(self.X.dot(theta), self.y).dot(self.X)
        else:
            total = np.zeros(len(theta))
            for X, y in self._blocks:
                total += slope(X @ theta, y) @ X
        checkpoint()
        return total / self.count

    def gradients(self, points: Array) -> Array:
        return self._mean(lambda X, y: lambda part: self.loss.slope(part @ X.T, y) @ X, points)

    def values(self, points: Array) -> Array:
        return self._mean(lambda X, y: lambda part: self.loss.value(part @ X.T, y).sum(1), points)

    def changes(self, origin: Array, moves: Array, directions: Array | None = None) -> Array:
        """The rise from `origin` after each move, which is given along `directions` if any."""

        def on_tile(X: Array, y: Array) -> Callable[[Array], Array]:
            z, ones = X @ origin, np.ones(len(y))
            effects = X.T if directions is None else directions @ X.T
            return lambda part: self.loss.change(z, part @ effects, y) @ ones

        return self._mean(on_tile, moves)

    def _mean(
        self, on_tile: Callable[[Array, Array], Callable[[Array], Array]], points: Array
    ) -> Array:
        """Each tile of rows serves every point before the next is read."""
        if len(self.y) <= TILE_ROWS:
            return in_chunks(on_tile(self.X, self.y), points, len(self.y)) / self.count
        rows = max(TILE_ROWS, BLOCK_NUMBERS // (len(points) * self.X.shape[1] or 1))
        sums = (
            in_chunks(on_tile(self.X[tile], self.y[tile]), points, tile.stop - tile.start)
            for tile in spans(len(self.y), rows)
        )
        mean: Array = sum(sums, start=np.zeros(1)) / self.count
        return mean
