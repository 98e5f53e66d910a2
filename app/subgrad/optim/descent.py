"""The one driver: it takes a method's iterates in batches, scores them and decides when to stop."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import numpy as np

from subgrad.optim.linear import LinearProblem, gaps_to
from subgrad.optim.plan import ROUNDING, Ingredients, Plan
from subgrad.optim.problem import Array, Optimum, Problem
from subgrad.optim.rates import stable_lr
from subgrad.optim.steps import STEP_RULES, Iterates
from subgrad.pacing import OutOfTime, checkpoint

Status = Literal["running", "finished", "optimal", "diverged", "time-limit", "error"]

# Batches are sized by counting operations, not by the clock, so that a run repeats bit for bit.
BATCH_OPERATIONS = 10_000_000
CALL_OPERATIONS = 7_000
FORMULA_BATCH = 256
SMALLEST_BATCH = 48
"""For the losses whose scoring reads the whole table, once for each batch."""
BLOW_UP = 1e15
FARTHEST = 1e100


@dataclass(frozen=True)
class Iterate:
    iteration: int
    theta: Array
    loss: float
    gap: float | None


@dataclass(frozen=True)
class Batch:
    first: int
    theta: Array
    loss: Array
    best_loss: Array
    gap: Array | None
    subgradients: Array
    step_sizes: Sequence[float | Array]
    """These two may be empty unless the descent was asked for its moves."""

    @property
    def iteration(self) -> np.ndarray[tuple[int], np.dtype[np.int64]]:
        return np.arange(self.first, self.first + len(self.loss))

    def row(self, index: int) -> Iterate:
        gap = None if self.gap is None else float(self.gap[index])
        return Iterate(self.first + index, self.theta[index].copy(), float(self.loss[index]), gap)


def take(iterates: Iterates, count: int) -> tuple[Array, Array, list[float | Array]]:
    """The next rows of θ, of g and of η."""
    points, subgradients, sizes = [], [], []
    # Copied out at once, as NumPy reuses a freed small array far sooner than it makes a new one.
    for theta, g, eta in islice(iterates, count):
        points.append(theta.tobytes())
        subgradients.append(g.tobytes())
        sizes.append(eta)
    return as_rows(points), as_rows(subgradients), sizes


def take_points(iterates: Iterates, count: int) -> tuple[Array, Array, list[float | Array]]:
    """As `take`, but quicker for leaving g and η empty."""
    points = as_rows([theta.tobytes() for theta, _, _ in islice(iterates, count)])
    return points, points[:0], []


def as_rows(rows: list[bytes]) -> Array:
    return np.frombuffer(bytearray().join(rows)).reshape(len(rows), -1)


def batch_size(problem: Problem, plan: Plan) -> int:
    """Iterates that take a few milliseconds, or longer on a large table."""
    if not isinstance(problem, LinearProblem):
        return FORMULA_BATCH
    calls = len(problem.names) if plan.uses("hessian_row") else 6 if plan.uses("damping") else 1
    fewest = 1 if problem.is_quadratic else SMALLEST_BATCH
    return max(fewest, BATCH_OPERATIONS // (calls * CALL_OPERATIONS + problem.step_cost))


class Descent:
    """Iterate over it once for the batches; its attributes describe the run so far."""

    best: Iterate
    last: Iterate

    def __init__(
        self, problem: Problem, plan: Plan, size: int | None = None, *, with_moves: bool = False
    ) -> None:
        self.problem = problem
        self.plan = plan
        self.status: Status = "running"
        self.optimum = optimum if isinstance(optimum := problem.optimum, Optimum) else None
        self._score = gaps_to(problem, self.optimum) if self.optimum else problem.values
        self._size = size or batch_size(problem, plan)
        self._iterates = Ingredients(problem, plan).iterates()
        self._take = take if with_moves or STEP_RULES[plan.step].stops else take_points
        self._taken = 0
        self._first_loss = 0.0

    def __iter__(self) -> Iterator[Batch]:
        while self.status == "running":
            try:
                if self._taken:
                    checkpoint()
                # Entered for each batch: held across a yield, it would leak into the caller.
                with np.errstate(all="ignore"):
                    batch = self._advance()
            except OutOfTime:
                if not self._taken:
                    raise
                self.status = "time-limit"
                return
            if batch:
                yield batch

    def _advance(self) -> Batch | None:
        wanted = min(self._size, self.plan.iterations + 1 - self._taken)
        theta, subgradients, sizes = self._take(self._iterates, wanted)
        loss, gap = self._score(theta), None
        if self.optimum:
            loss, gap = self.optimum.loss + loss, loss
        if not self._taken:
            self._first_loss = float(loss[0])

        kept = self._count_tame(theta, loss)
        if STEP_RULES[self.plan.step].stops and 0 in sizes[:kept]:
            kept = sizes.index(0) + 1
            self.status = self._why_stopped(subgradients[kept - 1])
        elif kept < wanted:
            self.status = "diverged"
        elif self._taken + kept > self.plan.iterations:
            self.status = "diverged" if self._is_growing(float(loss[-1])) else "finished"
        if not kept:
            return None

        best_loss = np.minimum.accumulate(loss[:kept])
        if self._taken:
            np.minimum(best_loss, self.best.loss, out=best_loss)
        gap = None if gap is None else gap[:kept]
        moves = subgradients[:kept], sizes[:kept]
        batch = Batch(self._taken, theta[:kept], loss[:kept], best_loss, gap, *moves)
        self._note(batch)
        return batch

    def _count_tame(self, theta: Array, loss: Array) -> int:
        """The rows before the first that has blown up."""
        ceiling = BLOW_UP * max(abs(self._first_loss), 1)
        if loss.max() < ceiling and loss.min() > -(FARTHEST**2) and np.abs(theta).max() < FARTHEST:
            return len(loss)
        if isinstance(self.problem, LinearProblem) and not self._is_unstable():
            ceiling = max(ceiling, FARTHEST)  # However high, this is a hop and will not grow.
        tame = (loss < ceiling) & (loss > -(FARTHEST**2)) & (np.abs(theta) < FARTHEST).all(axis=1)
        return len(loss) if tame.all() else int(tame.argmin())

    def _why_stopped(self, subgradient: Array) -> Status:
        f_star = self.plan.f_star
        if subgradient.dot(subgradient) == 0:
            # Where f has no minimum, g has only underflowed.
            return "optimal" if self.optimum else "finished"
        if self.optimum and f_star is not None:
            return "optimal" if f_star - self.optimum.loss <= ROUNDING * abs(f_star) else "finished"
        return "finished"

    def _is_growing(self, last_loss: float) -> bool:
        """An unstable lr diverges even if the run ends before the numbers are huge."""
        return self.plan.step == "fixed" and last_loss > self._first_loss and self._is_unstable()

    def _is_unstable(self) -> bool:
        limit = stable_lr(self.problem, self.plan)
        return limit is not None and self.plan.lr >= limit

    def _note(self, batch: Batch) -> None:
        # Gaps still tell iterates apart after their losses have rounded to one number.
        lowest = batch.row(int((batch.loss if batch.gap is None else batch.gap).argmin()))
        if not self._taken or (lowest.loss, lowest.gap) < (self.best.loss, self.best.gap):
            self.best = lowest
        self.last = batch.row(len(batch.loss) - 1)
        self._taken += len(batch.loss)
