"""How a run ended, honestly: a status, what kind of place it ended in, and a sentence."""

from dataclasses import dataclass

import numpy as np

from optiscope.core.base import GradientMethod, LocalMethod
from optiscope.core.batch import NEVER, Batch
from optiscope.core.stopping import ESCAPE_WIDTHS, PATIENCE, Rule
from optiscope.surfaces.minima import Ground, survey
from optiscope.surfaces.network import Network
from optiscope.surfaces.problem import Array, Problem, length

UNSURVEYED = -1
SURVEY_NUMBERS = 2_000_000  # surveyed at once, to bound memory
SAME_POINT = 1e-3  # a point this share of the finish circle from a known minimum needs no survey
HARDLY = 1e-4  # a whole run shorter than this share of the plot has hardly moved
GROUND_WORDS = {
    Ground.SLOPE: "is no minimum: the ground still slopes there",
    Ground.SADDLE: "is a saddle, no minimum",
    Ground.PEAK: "is a peak, no minimum",
    Ground.FLAT: "is on flat ground, where nothing shows the way to a minimum",
    Ground.PIT: "is next to a pole, where f falls without limit: no minimum",
    Ground.EDGE: "is at the edge of where f is defined",
}


@dataclass(frozen=True)
class Endings:
    """For each run of a finished batch."""

    status: Array
    inside: Array  # whether the final point meets the goal
    ground: Array  # the `Ground` there, or UNSURVEYED
    minimum: Array  # its index in `problem.minima`, or -1
    is_global: Array

    @classmethod
    @np.errstate(all="ignore")
    def of(cls, batch: Batch, *, explain: bool = False) -> "Endings":
        """Looks at the ground only where the status depends on it, unless asked to `explain` every ending."""
        problem, rule, x = batch.problem, batch.rule, batch.final_x
        lost = (rule <= Rule.ESCAPED) | (batch.ledger.best_f == np.inf)
        inside, nearest = problem.at_goal(x) & ~lost, problem.nearest_minimum(x)
        settled = np.isin(rule, [Rule.GRADIENT, Rule.HALTED, Rule.STEP, Rule.VALUE])
        if not isinstance(batch.method, LocalMethod):
            settled[:] = False
        level_inside = inside & (rule == Rule.GRADIENT)
        trusted = level_inside & (nearest.distance < SAME_POINT * problem.goal_radius)
        ground = np.full(len(x), UNSURVEYED)
        if problem.mappable:
            rows = np.flatnonzero(~lost & (explain | (settled & ~trusted)))
            for some in np.array_split(rows, 1 + len(rows) * 24 * problem.dim**2 // SURVEY_NUMBERS):
                ground[some] = survey(problem, x[some])
        inside &= ~np.isin(ground, [Ground.SADDLE, Ground.PEAK]) | (rule == Rule.GOAL)
        at_minimum = (ground == Ground.MINIMUM) | (inside & (level_inside | (ground == Ground.FLAT)))
        statuses = {
            "diverged": np.isin(rule, [Rule.OVERFLOW, Rule.ESCAPED]),
            "undefined": lost,
            "goal": rule == Rule.GOAL,
            "converged": (rule == Rule.NAIVE) | (settled & at_minimum),
            "stalled": settled | (rule == Rule.EARLY),
        }
        status = np.select(list(statuses.values()), list(statuses), "budget")
        return cls(status, inside, ground, np.where(inside, nearest.index, -1), inside & nearest.is_global)


def point_words(x: Array, digits: int = 4) -> str:
    return f"({', '.join(f'{coordinate + 0.0:.{digits}g}' for coordinate in x)})".replace("-", "−")


def minimum_words(problem: Problem, is_global: bool) -> str:
    if not is_global:
        return "a local minimum"
    if not problem.exact_minima:
        return "the lowest minimum found"
    return "a global minimum" if problem.global_minima.sum() > 1 else "the global minimum"


@np.errstate(all="ignore")
def sentence(batch: Batch, endings: Endings, start: Array) -> str:
    """Which rule ended the batch's first run, and where that left it."""
    status, steps = endings.status[0], batch.steps[0]
    if status == "diverged":
        return _diverged(batch)
    if status == "undefined":
        return _undefined(batch, start)
    lead = {
        "goal": f"Reached the goal at step {steps}.",
        "converged": f"Converged at step {steps}: {_cause(batch)}.",
        "stalled": f"Stalled at step {steps}: {_cause(batch)}.",
        "budget": f"Stopped at step {steps}: {_cause(batch)}.",
    }[status]
    if batch.rule[0] == Rule.EARLY:
        lead = lead.replace("Stalled", "Stopped early", 1)
    if batch.rule[0] == Rule.NAIVE:
        lead = f"The naive rule declared success at step {steps}: {_cause(batch)}."
    if isinstance(batch.method, GradientMethod) and steps and endings.ground[0] != Ground.MINIMUM:
        journey = length((batch.final_x[0] - start) / batch.problem.widths)
        lead += " It has hardly moved from its start." if journey < HARDLY else ""
    return f"{lead} {_place(batch, endings)}"


def _diverged(batch: Batch) -> str:
    how = f"it is over {ESCAPE_WIDTHS:,.0f} plot widths away"
    if batch.rule[0] == Rule.OVERFLOW:
        how = "its next step was too large to compute"
    settings = batch.method.settings.keys() - batch.method.idle()
    if batch.problem.value(batch.last_positions[0]).min() <= batch.ledger.best_f[0] and batch.steps[0]:
        advice = " f was still falling, so there may be no minimum that way."
    elif "learning_rate" in settings:
        advice = " Try a lower learning rate."
    else:
        advice = " Try a lower inertia or weaker pulls." if "inertia" in settings else ""
    return f"Diverged at step {batch.steps[0]}: {how}.{advice}"


def _undefined(batch: Batch, start: Array) -> str:
    if batch.rule[0] == Rule.NO_GRADIENT:
        return f"Stopped at step {batch.steps[0]}: the gradient is undefined at {point_words(batch.final_x[0][:4])}."
    if batch.rule[0] != Rule.UNDEFINED:
        return "f is undefined at every point that was tried."
    if batch.index == 0:
        return f"f is undefined at the start, {point_words(start[:4])}. Move the start to where it is defined."
    return f"Stopped at step {batch.steps[0]}: the next step landed where f is undefined."


def _cause(batch: Batch) -> str:
    settings = batch.method.settings
    match batch.rule[0]:
        case Rule.GRADIENT:
            return f"the gradient's length fell to {settings['gradient_tolerance']:g} or less"
        case Rule.STEP:
            return f"{PATIENCE} steps running were under {settings['step_tolerance']:g} of the plot's width"
        case Rule.VALUE:
            return f"for {PATIENCE} steps running f changed by under {settings['f_tolerance']:g} of itself"
        case Rule.NAIVE:
            return f"|Δf| < {settings['naive_delta']:g}"
        case Rule.EARLY if batch.early_stopping:
            return batch.early_stopping.cause(0)
        case Rule.HALTED:
            return batch.method.halt_reason
    return "the step budget is spent"


def _place(batch: Batch, endings: Endings) -> str:
    problem, x = batch.problem, batch.final_x[:1]
    if isinstance(problem, Network):
        right, rows = problem.accuracy(batch.best_x[0], problem.training), problem.training.inputs.shape[1]
        unproven = "" if right == 1 else " Whether it is at a minimum is not known."
        return f"The best network gets {round(right * rows):,} of {rows:,} training rows right.{unproven}"
    truthful = batch.best_x is batch.ledger.best_x
    last = isinstance(batch.method, LocalMethod) and batch.rule[0] != Rule.GOAL
    subject = f"The {'last' if last else 'best' if truthful else 'reported'} point"
    subject += f", {point_words((x[0] / problem.widths).round(7) * problem.widths)}," if problem.drawable else ""
    if endings.inside[0]:
        name = minimum_words(problem, endings.is_global[0])
        if batch.reached[0] == NEVER:
            return (
                f"{subject} is inside the finish circle of {name}, but its best point, which decides the goal, is not."
            )
        if endings.ground[0] in (Ground.MINIMUM, Ground.FLAT):
            return f"{subject} is {name}."
        return f"{subject} is {problem.nearest_minimum(x).distance[0]:.2g} from {name}, inside its finish circle."
    if endings.ground[0] == Ground.MINIMUM:
        lowest = problem.is_floor(problem.value(x))[0]
        return f"{subject} is {'a minimum, as low as any found' if lowest else 'a local minimum'}."
    passed = f" The run met the goal at step {batch.reached[0]}." if batch.reached[0] != NEVER else ""
    return f"{subject} {GROUND_WORDS[endings.ground[0]]}.{passed}"
