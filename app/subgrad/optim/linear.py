"""The objective of a linear model: mean loss + l1·‖w‖₁ + l2·‖w‖₂²."""

from collections.abc import Callable

import numpy as np

from subgrad.optim.blocks import Work, in_chunks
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

    def changes_from(self, origin: Array) -> Work:
        """f at each row less f(origin), accurate however near they are."""
        in_loss, l1, l2 = self.data.changes_from(origin), self.design.l1, self.design.l2

        def changes(points: Array) -> Array:
            # Column-major, as NumPy is slow along short rows.
            moves = np.subtract(points, origin, order="F")
            return in_loss(moves) + penalty_change(origin, moves, l1, l2)

        return changes

    def rise(self, origin: Array, directions: Array, coordinates: Array) -> Array:
        if self.is_quadratic:
            effects = directions @ self.data.X.T
            bend = effects @ effects.T / len(self.data.y)
            tilt = directions @ self.loss_gradient(origin)
            data = np.einsum("ij,ij->j", bend @ coordinates.T + tilt[:, None], coordinates.T)
        else:
            data = self.data.changes_from(origin, directions)(coordinates)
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
        return self.loss_gradient(theta) + self._penalty_slope(theta)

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
        centre, reach = self.data.gradient_ranges(points)
        centre, reach = centre + self._penalty_slope(points), reach + self.design.l1 * (points == 0)
        return centre - reach, centre + reach

    def subdifferential(self, theta: Array) -> Array:
        centre, arms = self.data.gradient_set(theta)
        arms = np.vstack([arms, np.diag(self.design.l1 * (theta == 0))])
        segments = (np.array([-arm, arm]) for arm in arms if arm.any())
        return minkowski_sum([(centre + self._penalty_slope(theta))[None], *segments])

    def _penalty_slope(self, points: Array) -> Array:
        slope: Array = self.design.l1 * np.sign(points) + 2 * self.design.l2 * points
        return slope


def gaps_to(problem: Problem, optimum: Optimum) -> Work:
    """f − f* at each row. What rounding would make negative is 0."""
    if isinstance(problem, LinearProblem):
        changes = problem.changes_from(optimum.theta)
        return lambda points: np.maximum(changes(points), 0)
    return lambda points: np.maximum(problem.values(points) - optimum.loss, 0)
