"""Where each contender stands at each step."""

from functools import partial

import numpy as np

from optiscope.app.film.networks import of_best
from optiscope.app.words import counted, figure
from optiscope.core import Run
from optiscope.core.ending import minimum_words
from optiscope.core.spread import EXACT_UP_TO
from optiscope.core.stopping import Rule
from optiscope.surfaces.tasks import Classifier

ENDINGS = {
    "budget": "Out of budget at step {}",
    "diverged": "Diverged at step {}",
    "stalled": "Stalled at step {}",
    "converged": "Stopped at step {}, outside the goal",
    "undefined": "Undefined at step {}",
}


def cost_words(run: Run) -> tuple[str, str]:
    """What an evaluation is called on this problem, singular and plural."""
    return ("evaluation", "evaluations") if run.problem.mappable else ("forward pass", "forward passes")


def standings(run: Run) -> list[tuple[int, str]]:
    """The step at which each line takes over."""
    lines = [(0, "Not finished yet")]
    if run.reached is not None:
        cost = counted(run.evaluation_history[run.reached], *cost_words(run))
        if gradients := run.gradient_history[run.reached]:
            cost += f" and {counted(gradients, 'gradient') if run.problem.mappable else f'{gradients:,} backward'}"
        place = f" in {_minimum(run, run.reached)}" if run.problem.mappable else ""
        lines.append((run.reached, f"Finished at step {run.reached}{place}, after {cost}"))
        finish = lines[-1][1]
        for step, arrives in _global_visits(run, run.reached) if place else ():
            lines.append(
                (step, f"{finish}; {'in' if arrives else 'left'} {minimum_words(run.problem, True)} at step {step}")
            )
        if run.status == "diverged":
            lines.append((run.steps, f"{lines[-1][1]}; diverged at step {run.steps}"))
    elif run.status != "running":
        exhausted = run.status == "budget" and run.stopped_by == Rule.HALTED
        lines.append((run.steps, ENDINGS["converged" if exhausted else run.status].format(run.steps)))
    return lines


def _minimum(run: Run, step: int) -> str:
    return minimum_words(run.problem, run.problem.nearest_minimum(run.best_x_history[step][None]).is_global[0])


def _global_visits(run: Run, reached: int) -> list[tuple[int, bool]]:
    """The later steps at which the best point enters a global minimum's finish circle, or leaves it."""
    nearest = run.problem.nearest_minimum(np.array(run.best_x_history[reached:]))
    inside = nearest.is_global & (nearest.distance <= run.problem.goal_radius)
    return [(reached + int(step), bool(inside[step])) for step in np.flatnonzero(np.diff(inside)) + 1]


def figures(run: Run) -> list[str]:
    """The best value, the cost and the spread, at every step."""
    name, costs = "best f" if run.problem.mappable else "error", cost_words(run)
    bests = {best: f"{name} {figure(best, 4)}" for best in set(run.best_f_history.tolist())}
    if isinstance(problem := run.problem, Classifier):
        shares = np.array([of_best(run, partial(problem.accuracy, examples=part)) for part in problem.splits.values()])
        return ["right: {:.0%} train · {:.0%} validation · {:.0%} test".format(*row) for row in shares.T.tolist()]
    about, spreads = "≈" if run.values.shape[1] > EXACT_UP_TO else "", [""] * (run.steps + 1)
    if run.method.gathers:
        spreads = [f" · spread {about}{figure(wide, 2)}" for wide in run.spreads.tolist()]
    columns = zip(run.best_f_history.tolist(), spreads, run.evaluation_history.tolist(), strict=True)
    return [f"{bests[best]}{wide} · {counted(spent, *costs)}" for best, wide, spent in columns]
