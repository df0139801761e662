"""The runner: steps a batch of runs together, and drops each one as it ends."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np

from optiscope.core.base import LocalMethod, Method, Step
from optiscope.core.early_stopping import EarlyStopping
from optiscope.core.objective import Ledger, Objective
from optiscope.core.stopping import ESCAPE_WIDTHS, LARGEST_COORDINATE, Rule, Watch
from optiscope.core.streams import Streams
from optiscope.surfaces.problem import Array, Problem
from optiscope.surfaces.settings import SettingError, Settings, integer, switch
from optiscope.surfaces.tasks import Classifier

MAX_SEED = 2**32 - 1
NEVER = -1


class Terms(Settings):
    """What a run is given besides a method and a problem."""

    key = "run"

    seed = integer(0, "Seed", "The same seed gives the same random numbers.", (0, MAX_SEED))
    steps = integer(300, "Steps", "The most steps a run may take.", (0, 100_000))
    stop_at_goal = switch(False, "Stop at the goal", "End a run as soon as its best point meets the goal.")


def checked_starts(starts: Any, problem: Problem) -> Array:
    """Start points as an array of shape (count, dim)."""
    wanted = f"A start must be {problem.dim} finite number{'s' * (problem.dim > 1)}, one for each coordinate."
    try:
        points = np.array(starts, dtype=float)
    except (TypeError, ValueError):
        raise SettingError(wanted, "start") from None
    if points.ndim != 2 or points.shape[1] != problem.dim or not (np.abs(points) < LARGEST_COORDINATE).all():
        raise SettingError(wanted, "start")
    if problem.mappable and (np.abs(points - problem.centre) > ESCAPE_WIDTHS * problem.widths).any():
        raise SettingError(f"A start must be within {ESCAPE_WIDTHS:,.0f} plot widths of the plot.", "start")
    return points


def check_kinds(method: object, problem: object) -> None:
    if not (isinstance(method, Method) and isinstance(problem, Problem)):
        given = f"{type(method).__name__} and {type(problem).__name__}"
        raise SettingError(f'Expected a method and a problem, as in (method("pso"), surface("beale")), not {given}.')


class Batch:
    """Runs of one method on one problem. Arrays here have a row for every run; `step` only for the `live` ones."""

    step: Step

    def __init__(
        self, method: Method, problem: Problem, terms: Terms, seeds: Sequence[int] | Array, starts: Array | None = None
    ) -> None:
        self.method, self.problem, self.terms = method.fitted(problem), problem, terms
        runs = len(seeds)
        self.ledger = Ledger(runs, problem.dim)
        self.live = np.arange(runs)
        self.index = 0
        self.best_x = self.ledger.best_x  # as reported, which a teaching bug can make differ from the truth
        self.reached = np.full(runs, NEVER)
        self.evaluations_to_goal = np.full(runs, NEVER)
        self.goal_x = np.full((runs, problem.dim), np.nan)
        self.rule = np.full(runs, Rule.BUDGET)
        self.steps = np.zeros(runs, dtype=int)
        self.last_positions = np.empty((runs, self.method.points(problem.dim), problem.dim))
        self.final_x = np.full((runs, problem.dim), np.nan)  # where a local method is; otherwise the best point
        self._random = Streams.seeded(seeds)
        self._objective = Objective(problem, self.ledger, self.live)
        self._watch = Watch(self.method, problem, runs)
        stops_early = isinstance(problem, Classifier) and problem.early_stop != "none"
        self.early_stopping = EarlyStopping(cast(Classifier, problem), self.ledger) if stops_early else None
        if starts is None:
            starts = problem.starts(self._random.uniform, runs)
        with np.errstate(all="ignore"):
            self._arrive(None, self.method.begin(self._objective, starts, self._random))

    @np.errstate(all="ignore")
    def advance(self) -> None:
        """Take one step in every live run."""
        self.index += 1
        self._arrive(self.step, self.method.advance(self.step, self._objective, self._random))

    def finish(self) -> None:
        while len(self.live):
            self.advance()

    def positions(self) -> Array:
        """Every run's latest points, whether or not it has ended."""
        if len(self.live):
            self.last_positions[self.live] = self.step.positions
        return self.last_positions

    def _arrive(self, before: Step | None, step: Step) -> None:
        shape = (len(self.live), *self.last_positions.shape[1:])
        if not (isinstance(step, Step) and np.shape(step.positions) == shape and np.shape(step.values) == shape[:2]):
            raise SettingError(
                f"{self.method.label}: {'advance' if before else 'begin'} must return a Step whose positions have the "
                f"shape (runs, points, dim), here {shape}, and whose values have the shape {shape[:2]}."
            )
        self.step = step
        if (reported := self.method.reported_best(step)) is not None:
            self.best_x = self.best_x.copy()
            self.best_x[self.live] = reported
        fired = self._watch.fired(before, step, self.live)
        if self._check_goal() and self.terms.stop_at_goal:
            fired[Rule.GOAL] = self.reached[self.live] != NEVER
        if self.early_stopping:
            fired[Rule.EARLY] = self.early_stopping.fired(self.index, self.live)
        if self.index == self.terms.steps:
            fired[Rule.BUDGET] = np.ones(len(self.live), dtype=bool)
        if fired and np.logical_or.reduce(list(fired.values()), axis=None):
            order = sorted(fired)
            self._retire(before or step, step, np.select([fired[rule] for rule in order], order, NEVER))

    def _check_goal(self) -> bool:
        """Note the runs that have just met the goal, and say whether there are any."""
        hopefuls = (self.ledger.improved & (self.reached == NEVER)).nonzero()[0]
        if not len(hopefuls):
            return False
        self.ledger.improved[hopefuls] = False
        winners = hopefuls[self.problem.at_goal(self.best_x.take(hopefuls, axis=0))]
        if len(winners):
            self.reached[winners] = self.index
            self.evaluations_to_goal[winners] = self.ledger.evaluations[winners]
            self.goal_x[winners] = self.best_x[winners]
        return len(winners) > 0

    def _retire(self, before: Step, step: Step, rules: Array) -> None:
        rows = np.flatnonzero(rules != NEVER)
        runs, rules = self.live[rows], rules[rows]
        # A step that is not finite is not kept: the run ends where it last was.
        void = np.isin(rules, [Rule.OVERFLOW, Rule.UNDEFINED]) & (self.index > 0)
        self.rule[runs], self.steps[runs] = rules, self.index - void
        self.last_positions[runs] = np.where(void[:, None, None], before.positions[rows], step.positions[rows])
        self.final_x[runs] = self.best_x[runs]
        if isinstance(self.method, LocalMethod):
            lowest = self.last_positions[runs, step.values[rows].argmin(axis=1)]
            self.final_x[runs] = np.where((rules == Rule.GOAL)[:, None], self.best_x[runs], lowest)
        staying = np.delete(np.arange(len(self.live)), rows)
        self.live = self.live[staying]
        if len(staying):
            self.step, self._random = step.take(staying), self._random.take(staying)
            self._objective = self._objective.among(staying)
