"""Subgradients of a kinked loss along a run, from the few rows that are near their kink.

A row's slope changes only where its prediction crosses its target. Inside a ball that no such
crossing cuts, the other rows add a constant. This is safe screening (El Ghaoui, Viallon and
Rabbani, 2012) applied to rows, and it changes nothing but rounding.
"""

import math

import numpy as np

from subgrad.optim.mean_loss import MeanLoss
from subgrad.optim.problem import Array

FEWEST_CELLS = 100_000
"""A smaller table is quicker to read whole."""
NEAR_SHARE = 1 / 8
FEWEST_STEPS = 3
"""A ball costs about as much as this many plain steps."""
MARGIN = 1e-12
"""Rounding in a prediction, as a share of its terms, with plenty to spare."""


def is_worth_screening(data: MeanLoss) -> bool:
    rows, columns = data.X.shape
    return data.loss.curvature is None and rows > columns and data.X.size >= FEWEST_CELLS


class ScreenedGradient:
    """`data.gradient`, quicker where each point is near the one before. For one run only."""

    def __init__(self, data: MeanLoss) -> None:
        self._data = self._near = data
        self._lengths = np.maximum(np.sqrt(np.einsum("ij,ij->i", data.X, data.X)), 1e-100)
        self._far_sum = np.zeros(data.X.shape[1])
        self._centre = self._last = np.full(data.X.shape[1], np.inf)
        self._radius = 0.0
        self._plain_steps = 0

    def __call__(self, theta: Array) -> Array:
        last, self._last = self._last, theta
        if distance(theta, self._centre) < self._radius:
            return self._within_ball(theta)
        # While steps are too long for a ball, one is still tried now and then: its radius varies.
        if FEWEST_STEPS * distance(theta, last) >= self._radius:
            self._plain_steps += 1
            if self._plain_steps.bit_count() > 1:
                return self._data.gradient(theta)
        return self._centre_on(theta)

    def _centre_on(self, theta: Array) -> Array:
        data = self._data
        z = data.X @ theta
        to_kink = np.abs(z - data.y) / self._lengths
        most = int(NEAR_SHARE * len(z))
        nearest_left_out = float(np.partition(to_kink, most)[most])
        (near,) = (to_kink < nearest_left_out).nonzero()
        self._near = MeanLoss(data.loss, data.X.T.take(near, axis=1).T, data.y[near])
        slopes = data.loss.slope(z, data.y)
        slopes[near] = 0
        self._far_sum = slopes @ data.X
        self._centre = theta
        self._radius = (1 - MARGIN) * nearest_left_out - MARGIN * math.hypot(*theta.tolist())
        return self._within_ball(theta)

    def _within_ball(self, theta: Array) -> Array:
        # Summed, then divided: a subgradient that is exactly 0 must not come out as rounding.
        return (self._near.summed_gradient(theta) + self._far_sum) / self._data.count


def distance(a: Array, b: Array) -> float:
    return math.dist(a.tolist(), b.tolist())
