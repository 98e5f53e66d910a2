"""A short cut for kinked losses on long tables: only rows near the fit need solving for.

A sample gives a rough fit. The rows well above it are summed into one row, and so are those well
below. If each stays on its side, the small problem's optimum is the whole table's. This is the
preprocessing of Portnoy and Koenker (1997).
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from subgrad.optim.optimum import linear
from subgrad.optim.optimum.interior import Estimate, estimates
from subgrad.optim.optimum.linear import Mask
from subgrad.optim.optimum.units import Balanced
from subgrad.optim.problem import Array

FEWEST_ROWS = 2_000
MOST_SAMPLED_SHARE = 1 / 5
BAND_TO_SAMPLE = 3
MOST_BANDS = 3
# Duality gaps for each row: one that is finer than a sample's error, one at which the rows'
# sides are settled, and one past which there is only rounding to gain.
ROUGH, SETTLED, SPENT = 1e-3, 1e-6, 1e-14


def band_estimates(problem: Balanced, target: Array, low: float) -> Iterator[Estimate]:
    """As `estimates`, but they may end before any is right, or there may be none."""
    count, width = problem.rows.shape
    size = int(count ** (2 / 3) * width**0.5 / 2)
    if count < FEWEST_ROWS or size > MOST_SAMPLED_SHARE * count:
        return
    theta = _rough_fit(problem, target, low, size)
    lengths = linear.or_one(linear.column_norms(problem.rows.T))
    band, most = np.zeros(count, dtype=bool), BAND_TO_SAMPLE * size
    for _ in range(MOST_BANDS):
        residual = target - problem.rows @ theta
        band[np.argpartition(np.abs(residual) / lengths, most)[:most]] = True
        sides = np.where(band, 0, np.where(residual > 0, 1.0, -1.0))
        for estimate in _solve_band(problem, target, low, band, sides):
            theta = estimate.theta
            if (strays := sides * (target - problem.rows @ theta) < 0).any():
                band |= strays
                break
            # Among equal optima the summed rows would sway the choice, so those get no short cut.
            if _is_pinned(problem, estimate):
                yield estimate
        else:
            return


def _is_pinned(problem: Balanced, estimate: Estimate) -> bool:
    """Whether the rows on their kink fix every weight that nothing else does."""
    loose = ~estimate.zero & (problem.ridge == 0) & problem.rows.any(axis=0)
    held = problem.rows[np.ix_(estimate.tight, loose)]
    return linear.safe_cholesky(held.T @ held) is not None


def _rough_fit(problem: Balanced, target: Array, low: float, size: int) -> Array:
    share = size / len(target)
    chosen = np.random.RandomState(0).rand(len(target)) < share
    penalties = {"kink": share * problem.kink, "ridge": share * problem.ridge}
    sample = replace(problem, rows=problem.rows[chosen], **penalties)
    for estimate in estimates(sample, target[chosen], low):
        if estimate.gap < ROUGH * size:
            break
    return estimate.theta


def _solve_band(
    problem: Balanced, target: Array, low: float, band: Mask, sides: Array
) -> Iterator[Estimate]:
    """The late estimates of the small problem, restated for every row."""
    groups = np.array([sides > 0, sides < 0], dtype=float)
    groups = groups[groups.any(axis=1)]
    small = replace(problem, rows=np.vstack([problem.rows[band], groups @ problem.rows]))
    kept = np.count_nonzero(band)
    for estimate in estimates(small, np.append(target[band], groups @ target), low):
        if estimate.gap < SETTLED * len(target):
            forces, tight = np.where(sides > 0, 1.0, low), np.zeros(len(target), dtype=bool)
            forces[band], tight[band] = estimate.forces[:kept], estimate.tight[:kept]
            yield replace(estimate, forces=forces, tight=tight)
        if estimate.gap < SPENT * len(target):
            return
