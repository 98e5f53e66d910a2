"""A run's settings with every default resolved, and the ingredients that they come to."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from inspect import signature

import numpy as np

from subgrad.optim.blocks import Work
from subgrad.optim.least_squares import column_squares
from subgrad.optim.linear import LinearProblem, gaps_to
from subgrad.optim.methods import Method, Oracle
from subgrad.optim.problem import Array, Optimum, Problem
from subgrad.optim.steps import STEP_RULES, Iterates, StepSize

EPOCHS = 10
ROUNDING = 4 * float(np.finfo(float).eps)
MOST_HESSIAN_NUMBERS = 8_000_000


@cache
def arguments(function: Callable[..., object]) -> tuple[str, ...]:
    return tuple(signature(function).parameters)


@dataclass(frozen=True, eq=False)
class Plan:
    method: str
    update: Method
    step: str
    start: Array
    iterations: int
    lr: float
    """Has no effect unless `uses_lr`."""
    eps: float
    momentum: float
    f_star: float | None
    """What Polyak's rule aims at, or the adaptive rule's first lower bound."""
    notes: tuple[str, ...] = ()

    def uses(self, ingredient: str) -> bool:
        asked = arguments(self.update.run)
        if "step_size" in asked:
            asked += arguments(STEP_RULES[self.step].run)
        return ingredient in asked

    @property
    def uses_lr(self) -> bool:
        return self.uses("lr")

    @property
    def uses_step(self) -> bool:
        return self.uses("step_size")

    @property
    def kept_share(self) -> float:
        """The share of each move that carries over to the next."""
        return self.momentum if self.uses("beta") else 0.0

    @property
    def epoch(self) -> int:
        """Iterates in each epoch of the adaptive Polyak rule."""
        return max(self.iterations // EPOCHS + 1, EPOCHS)


class Ingredients:
    """All that a method or a step rule may ask for, under the name of the argument."""

    def __init__(self, problem: Problem, plan: Plan) -> None:
        self.problem = problem
        self.theta = plan.start
        self.lr = plan.lr
        self.f = problem.value
        self.f_star = plan.f_star
        self.epoch = plan.epoch
        self.beta = np.array(plan.momentum)
        # Momentum repeats each step 1 / (1 − β) times, so Polyak's would overshoot by as much.
        self.damping = 1 - plan.kept_share
        self._plan = plan

    def iterates(self) -> Iterates:
        if self._plan.uses_step:
            return self._call(STEP_RULES[self._plan.step].run, method=self._method)
        return self._call(self._plan.update.run)

    def _method(self, step_size: StepSize) -> Iterates:
        return self._call(self._plan.update.run, step_size=step_size)

    def _call(self, function: Callable[..., Iterates], **given: object) -> Iterates:
        asked = {name: getattr(self, name) for name in arguments(function) if name not in given}
        return function(**asked, **given)

    @property
    def _linear(self) -> LinearProblem:
        assert isinstance(self.problem, LinearProblem)
        return self.problem

    @property
    def subgradient_at(self) -> Oracle:
        linear = isinstance(self.problem, LinearProblem)
        return self._linear.oracle() if linear else self.problem.subgradient

    @property
    def gradient_at(self) -> Oracle:
        return self._linear.oracle(with_l1=False)

    @property
    def l1(self) -> Array:
        return self._linear.design.l1

    @property
    def eps(self) -> Array:
        linear = isinstance(self.problem, LinearProblem)
        return np.where(self._linear.is_weight if linear else True, self._plan.eps, 0.0)

    @property
    def curvatures(self) -> Array:
        return 2 * (column_squares(self._linear.design) + self._linear.design.l2)

    @property
    def hessian_row(self) -> Callable[[int], Array]:
        return lru_cache(MOST_HESSIAN_NUMBERS // len(self.theta))(self._linear.hessian_row)

    @property
    def excess(self) -> Callable[[Array], float]:
        """f − f_star, or 0 once only rounding parts them."""
        problem, optimum, f_star = self.problem, self.problem.optimum, self.f_star
        assert f_star is not None
        values: Work = problem.values
        level = f_star
        if isinstance(optimum, Optimum):
            values, level = gaps_to(problem, optimum), f_star - optimum.loss

        def excess(theta: Array) -> float:
            above = values(theta[None]).item() - level
            return above if above > ROUNDING * abs(f_star) else 0.0

        return excess
