"""What is minimised.

>>> float(surface("rosenbrock").value([1, 1]))
0.0
"""

from typing import Any

from optiscope.surfaces.classic import Beale, DoubleWell, Valley
from optiscope.surfaces.problem import Problem
from optiscope.surfaces.scalable import Rosenbrock
from optiscope.surfaces.settings import SettingError, unknown

__all__ = ["SURFACES", "Problem", "SettingError", "surface"]

SURFACES: dict[str, type[Problem]] = {kind.key: kind for kind in (DoubleWell, Rosenbrock, Beale, Valley)}


def surface(name: str, **settings: Any) -> Problem:
    """A built-in surface, by name."""
    if name not in SURFACES:
        raise unknown("surface", name, SURFACES)
    return SURFACES[name](**settings)


def problem_kinds() -> dict[str, type[Problem]]:
    """Everything that a scene can be set on."""
    return dict(SURFACES)
