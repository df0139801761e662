"""How it is minimised: the methods and the runner."""

from optiscope.core.base import Method, Step
from optiscope.core.many import run_many
from optiscope.core.methods.ga import GA
from optiscope.core.methods.gd import GradientDescent
from optiscope.core.methods.pso import PSO
from optiscope.core.recording import Run, run
from optiscope.core.registry import METHODS, method

__all__ = ["GA", "METHODS", "PSO", "GradientDescent", "Method", "Run", "Step", "method", "run", "run_many"]
