"""The objective of a linear model: mean loss + l1·‖w‖₁ + l2·‖w‖₂²."""

from collections.abc import Callable

import numpy as np

from subgrad.optim.blocks import in_chunks
from subgrad.optim.convex_sets import minkowski_sum
from subgrad.optim.design import Design
from subgrad.optim.least_squares import fewest_rows, spectrum
from subgrad.optim.losses import LOSSES, abs_change
from subgrad.optim.mean_loss import MeanLoss
from subgrad.optim.optimum import find_optimum
from subgrad.optim.problem import Array, NoOptimum, Optimum, Problem
from subgrad.optim.screening import ScreenedGradient, is_worth_screening
from subgrad.pacing import checkpoint

MOST_FUSED_PARAMETERS = 128
# An optimum puts rows on the loss's kink only to within rounding.
KINK_TOLERANCE = 1e-9


def penalty_change(origin: Array, moves: Array, l1: Array, l2: Array) -> Array:
    change = abs_change(origin, moves) @ l1
    return change + (moves * (moves + 2 * origin)) @ l2 if np.count_nonzero(l2) else change


class LinearProblem(Problem):
    def __init__(self, design: Design, names: tuple[str, ...], free_intercept: bool = False):
        self.design = design
        self.names = names
        self.loss = LOSSES[design.loss]
        self.is_weight = np.arange(len(names)) >= free_intercept
        """False for a free intercept, which is neither penalised nor truncated."""
        self.is_quadratic = design.loss == "squared"
        self._data: MeanLoss | None = None

    @property
    def data(self) -> MeanLoss:
        if self._data is None:
            design = self.design
            rows = fewest_rows(design) if self.is_quadratic else (design.X, design.y)
            self._data = MeanLoss(self.loss, *rows)
        return self._data

    def find_optimum(self) -> Optimum | NoOptimum:
        return find_optimum(self.design)

    @property
    def grid_cost(self) -> int:
        """Rough operations for each point of `rise`."""
        per_row = 0 if self.is_quadratic else 40 if self.loss.curvature else 8
        return per_row * len(self.data.y) + 8 * len(self.names)

    @property
    def step_cost(self) -> int:
        """Rough operations for one subgradient and one value."""
        return 4 * self.data.X.size + self.grid_cost

    @property
    def smoothness(self) -> float:
        """L: how fast the gradient of everything but the kinks can change."""
        data = (self.loss.curvature or 0) * spectrum(self.design)[-1]
        return float(data + 2 * self.design.l2.max())

    def values(self, points: Array) -> Array:
        penalty = np.abs(points) @ self.design.l1 + points**2 @ self.design.l2
        return self.data.values(points) + penalty

    def changes(self, origin: Array, points: Array) -> Array:
        """f at each row less f(origin), accurate however near they are."""
        # Column-major, as NumPy is slow along short rows.
        moves = np.subtract(points, origin, order="F")
        penalty = penalty_change(origin, moves, self.design.l1, self.design.l2)
        return self.data.changes(origin, moves) + penalty

    def rise(self, origin: Array, directions: Array, coordinates: Array) -> Array:
        if self.is_quadratic:
            effects = directions @ self.data.X.T
            bend = effects @ effects.T / len(self.data.y)
            tilt = directions @ self.loss_gradient(origin)
            data = np.einsum("ij,ij->j", bend @ coordinates.T + tilt[:, None], coordinates.T)
        else:
            data = self.data.changes(origin, coordinates, directions)
        moved = directions.any(axis=0)
        start, along = origin[moved], directions[:, moved]
        l1, l2 = self.design.l1[moved], self.design.l2[moved]
        penalty = in_chunks(
            lambda part: penalty_change(start, (along.T @ part.T).T, l1, l2),
            coordinates,
            len(start),
        )
        total: Array = data + penalty
        return total

    def loss_gradient(self, points: Array) -> Array:
        """A (sub)gradient of the mean loss alone, at one point or at each row."""
        return self.data.gradient(points) if points.ndim == 1 else self.data.gradients(points)

    def subgradient(self, theta: Array) -> Array:
        penalty: Array = self.design.l1 * np.sign(theta) + 2 * self.design.l2 * theta
        return self.loss_gradient(theta) + penalty

    def subgradients(self, points: Array) -> Array:
        return self.subgradient(points)

    def oracle(self, with_l1: bool = True) -> Callable[[Array], Array]:
        """`subgradient`, or its part without the l1 term, made quick for one run's loop."""
        size, ridge = len(self.names), 2 * self.design.l2
        if not self.is_quadratic or size > MOST_FUSED_PARAMETERS:
            data, l1 = self.data, self.design.l1 * with_l1
            gradient = ScreenedGradient(data) if is_worth_screening(data) else data.gradient
            if ridge.any():
                return lambda theta: gradient(theta) + l1 * np.sign(theta) + ridge * theta
            return lambda theta: gradient(theta) + l1 * np.sign(theta)
        # On small arrays each NumPy call costs more than its arithmetic. The subgradient is
        # linear in (θ, sign θ, 1), so one product does it all.
        hessian = 2 * self.design.gram + np.diag(ridge)
        kinks = np.diag(self.design.l1 * with_l1)
        product = np.vstack([hessian, kinks, -2 * self.design.moment]).T.dot  # Column-major.
        stacked, sign = np.ones(2 * size + 1), np.sign
        point, signs = stacked[:size], stacked[size:-1]

        def fused(theta: Array) -> Array:
            point[()] = theta
            sign(theta, signs)
            return product(stacked)  # type: ignore[no-any-return]

        return fused

    def hessian_row(self, j: int) -> Array:
        """Of the squared loss with the l2 term."""
        checkpoint()
        row: Array = self.data.X[:, j] @ self.data.X * (2 / len(self.data.y))
        row[j] += 2 * self.design.l2[j]
        return row

    def subgradient_ranges(self, points: Array) -> tuple[Array, Array]:
        """The least and greatest that each coordinate of a subgradient can be, at each row."""

        def ends(part: Array) -> Array:
            centre, rows = self._centre_and_kinks(part)
            reach = rows @ np.abs(self.data.X) + self.design.l1 * (part == 0)
            return np.stack([centre - reach, centre + reach], axis=1)

        both = in_chunks(ends, points, len(self.data.y))
        return both[:, 0], both[:, 1]

    def subdifferential(self, theta: Array) -> Array:
        (centre,), (rows,) = self._centre_and_kinks(theta[None])
        arms = rows[rows > 0, None] * self.data.X[rows > 0]
        arms = np.vstack([arms, np.diag(self.design.l1 * (theta == 0))])
        return minkowski_sum([centre[None], *(np.array([-arm, arm]) for arm in arms if arm.any())])

    def _centre_and_kinks(self, points: Array) -> tuple[Array, Array]:
        """The middle of ∂f, and half the range of slopes that each data row adds to it."""
        z, y = points @ self.data.X.T, self.data.y
        nudge = 0 if self.loss.curvature else KINK_TOLERANCE * (np.abs(y) + np.abs(y).mean())
        nudge += np.finfo(float).tiny
        left, right = self.loss.slope(z - nudge, y), self.loss.slope(z + nudge, y)
        penalty = self.design.l1 * np.sign(points) + 2 * self.design.l2 * points
        share = 2 * len(y)
        return (left + right) @ self.data.X / share + penalty, (right - left) / share


def gaps(problem: Problem, optimum: Optimum, points: Array) -> Array:
    """f − f* at each row. What rounding would make negative is 0."""
    if isinstance(problem, LinearProblem):
        return np.maximum(problem.changes(optimum.theta, points), 0)
    return np.maximum(problem.values(points) - optimum.loss, 0)
