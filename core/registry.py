"""The methods, by name."""

from typing import Any

from optiscope.core.base import Method
from optiscope.core.methods.ga import GA
from optiscope.core.methods.gd import GradientDescent
from optiscope.core.methods.pso import PSO
from optiscope.surfaces.settings import unknown

METHODS: dict[str, type[Method]] = {kind.key: kind for kind in (GA, PSO, GradientDescent)}


def method_names() -> dict[str, type[Method]]:
    """Every name that `method` takes, presets included."""
    return {name: kind for kind in METHODS.values() for name in (kind.key, *kind.presets)}


def method(name: str, /, **settings: Any) -> Method:
    """A method or a preset, by name, with any settings changed."""
    names = method_names()
    if name not in names:
        raise unknown("method", name, names)
    return names[name](**names[name].presets.get(name, {}) | settings)
