"""The means, spreads and covariances of a table's columns."""

import numpy as np

from subgrad.optim.blocks import spans
from subgrad.optim.problem import Array

BLOCK_NUMBERS = 100_000
SAMPLE_STRIDE = 61


def means_and_variances(table: Array) -> tuple[Array, Array]:
    share = np.full(len(table), 1 / len(table))
    means = share @ table
    centred = table - means
    # This would be 0 but for rounding in the means, which must not pass for spread.
    offsets = share @ centred
    return means, np.einsum("ij,ij->j", centred, centred) / len(table) - offsets**2


def means_and_covariances(features: Array, y: Array) -> tuple[Array, Array]:
    """Of the features and then y, in one pass and with no copy of the table."""
    rows, columns = features.shape
    # A sample's means are near enough to the true ones to keep the sums from cancelling.
    shift = np.append(features[::SAMPLE_STRIDE].mean(axis=0), y[::SAMPLE_STRIDE].mean())
    most = max(BLOCK_NUMBERS // (columns + 2), 4 * columns)
    # NumPy is slow along short rows, so a narrow block is column-major.
    scratch = np.ones((min(most, rows), columns + 2), order="F" if columns < 16 else "C")
    sums = np.zeros((columns + 2, columns + 2))
    for part in spans(rows, most):
        block = scratch[: part.stop - part.start]
        np.subtract(features[part], shift[:-1], out=block[:, 1:-1])
        np.subtract(y[part], shift[-1], out=block[:, -1])
        sums += block.T @ block
    offsets = sums[0, 1:] / rows
    return shift + offsets, sums[1:, 1:] / rows - np.outer(offsets, offsets)
