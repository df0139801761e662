"""How it is minimised: the methods and the runner."""

from optiscope.core.base import Method, PopulationMethod, Step
from optiscope.core.many import run_many
from optiscope.core.methods.adaptive import AdaGrad, Adam, RMSProp
from optiscope.core.methods.annealing import Annealing
from optiscope.core.methods.basin_hopping import BasinHopping
from optiscope.core.methods.bfgs import BFGS, LBFGS
from optiscope.core.methods.cg import ConjugateGradient
from optiscope.core.methods.cma_es import CMAES
from optiscope.core.methods.coordinate import CoordinateSearch
from optiscope.core.methods.de import DifferentialEvolution
from optiscope.core.methods.ga import GA
from optiscope.core.methods.gd import GradientDescent
from optiscope.core.methods.momentum import Momentum, Nesterov
from optiscope.core.methods.nelder_mead import NelderMead
from optiscope.core.methods.newton import Newton
from optiscope.core.methods.pso import PSO
from optiscope.core.methods.quickprop import Quickprop
from optiscope.core.methods.rprop import Rprop
from optiscope.core.methods.sampling import GridSearch, RandomSearch
from optiscope.core.objective import Objective
from optiscope.core.recording import Run, run
from optiscope.core.registry import METHODS, method
from optiscope.core.streams import Streams

__all__ = [
    "BFGS",
    "CMAES",
    "GA",
    "LBFGS",
    "METHODS",
    "PSO",
    "AdaGrad",
    "Adam",
    "Annealing",
    "BasinHopping",
    "ConjugateGradient",
    "CoordinateSearch",
    "DifferentialEvolution",
    "GradientDescent",
    "GridSearch",
    "Method",
    "Momentum",
    "NelderMead",
    "Nesterov",
    "Newton",
    "Objective",
    "PopulationMethod",
    "Quickprop",
    "RMSProp",
    "RandomSearch",
    "Rprop",
    "Run",
    "Step",
    "Streams",
    "method",
    "run",
    "run_many",
]
