import numpy as np

from optiscope.core import Method, Objective, Step, Streams
from optiscope.surfaces import Array, Problem, number


class HillClimber(Method):
    key, title = "climber", "Hill climber"
    idea = "Try a random step, and keep it if it is lower."
    reach = number(0.3, "Reach", "A step's standard deviation.", (0.001, 3), log=True, main=True)

    def begin(self, f: Objective, start: Array, random: Streams) -> Step:
        x = start[:, None]  # (runs, points, dim), with one point
        return Step(x, f.value(x))

    def advance(self, step: Step, f: Objective, random: Streams) -> Step:
        trial = step.positions + self.reach * random.normal(1, f.problem.dim)
        values = f.value(trial)
        lower = values < step.values
        return Step(np.where(lower[..., None], trial, step.positions), np.minimum(values, step.values))


class Ripples(Problem):
    key, title = "ripples", "Ripples"

    def value(self, x: Array) -> Array:
        return np.sum(x**2 / 10 - np.cos(2 * x), axis=-1)
