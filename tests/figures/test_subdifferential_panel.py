import numpy as np
import pytest
from numpy.testing import assert_allclose

from subgrad import solve
from subgrad.figures.panels.subdifferential import sets_along

GRID = np.stack(np.meshgrid(*[np.arange(-2, 2.5, 0.5)] * 2), axis=-1).reshape(-1, 2)


@pytest.mark.parametrize(
    "given",
    [
        {"formula": "abs(x - 1) + 2 * abs(y) + x^2"},
        {"formula": "max(x + y, x - y, -2 * x) + 0.01 * abs(x - y)"},
        {"formula": "sqrt((x - 1)^2 + y^2)"},
        {"X": [1, -2, 3, 0.5], "y": [1, 1, -1, 2], "loss": "absolute", "standardize": False},
    ],
)
def test_skipping_smooth_points_misses_no_kink(given):
    problem = solve(**given, iterations=1).setup.problem
    sets = list(sets_along(problem, GRID))
    assert {len(each) > 1 for each in sets} == {True, False}
    for point, corners in zip(GRID, sets, strict=True):
        assert_allclose(corners, problem.subdifferential(point), atol=1e-6)
