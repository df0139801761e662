"""The methods, by name. One that is listed here is in the menus, links, command line and shared tests."""

from typing import Any

from optiscope.core.base import Method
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
from optiscope.surfaces.settings import unknown

METHODS: dict[str, type[Method]] = {
    kind.key: kind
    for kind in (
        GA,
        PSO,
        DifferentialEvolution,
        CMAES,
        GradientDescent,
        Momentum,
        Nesterov,
        AdaGrad,
        RMSProp,
        Adam,
        Rprop,
        Quickprop,
        ConjugateGradient,
        BFGS,
        LBFGS,
        Newton,
        NelderMead,
        CoordinateSearch,
        GridSearch,
        RandomSearch,
        Annealing,
        BasinHopping,
    )
}


def method_names() -> dict[str, type[Method]]:
    """Every name that `method` takes, presets included."""
    return {name: kind for kind in METHODS.values() for name in (kind.key, *kind.presets)}


def method(name: str, /, **settings: Any) -> Method:
    """A method or a preset, by name, with any settings changed."""
    names = method_names()
    if name not in names:
        raise unknown("method", name, names)
    return names[name](**names[name].presets.get(name, {}) | settings)
