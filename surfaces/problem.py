"""What every method sees of a problem: values, gradients, a plot to seed in, and a goal."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from optiscope.surfaces.minima import find_minima, lattice
from optiscope.surfaces.settings import Settings

Array = NDArray[Any]

GOAL_SHARE = 0.01  # the finish circle's radius, as a share of the plot's diagonal
DIFFERENCE_SHARE = 1e-6  # the step of a central difference, as a share of the plot's width
MOST_LOPSIDED = 4  # a plot more oblong than this is drawn, and measured, as if it were square


def length(vectors: Array) -> Array:
    """Euclidean length along the last axis."""
    return np.sqrt(np.vecdot(vectors, vectors))


@dataclass(frozen=True)
class Nearest:
    """For each of some points, the closest known minimum."""

    index: Array  # into `Problem.minima`; -1 if it is not listed there
    distance: Array  # in `Problem.units`
    is_global: Array


class Problem(Settings):
    """Something to minimise. A subclass needs only `key`, `title`, `plot` and `value`."""

    plot: ClassVar[tuple[tuple[float, float], ...]] = ((-5, 5), (-5, 5))
    suggested_start: ClassVar[tuple[float, ...] | None] = None
    exact_minima: ClassVar[bool] = False  # False: they come from a search, which may miss some
    mappable: ClassVar[bool] = True  # False: the coordinates are weights, not places

    def value(self, x: Array) -> Array:
        """f at points of shape (..., dim)."""
        raise NotImplementedError

    def gradient(self, x: Array) -> Array:
        """∇f at points of shape (..., dim); by central differences unless a subclass knows better."""
        return self._differences(self.value, x)

    def value_and_gradient(self, x: Array) -> tuple[Array, Array]:
        return self.value(x), self.gradient(x)

    def hessian(self, x: Array) -> Array:
        """The second derivatives, of shape (..., dim, dim), by central differences of the gradient."""
        rough = self._differences(self.gradient, x)
        return (rough + np.swapaxes(rough, -1, -2)) / 2

    def _differences(self, function: Callable[[Array], Array], x: Array) -> Array:
        steps = DIFFERENCE_SHARE * self.widths
        slopes = [
            (function(x + nudge) - function(x - nudge)) / (2 * step)
            for step, nudge in zip(steps, np.diag(steps), strict=True)
        ]
        return np.stack(slopes, axis=-1)

    @cached_property
    def bounds(self) -> Array:
        """The plot, of shape (dim, 2). Populations are seeded in it; it is not a wall."""
        return np.array(self.plot, dtype=float)

    @property
    def dim(self) -> int:
        """The number of coordinates. Some surfaces declare it as a setting instead."""
        return len(self.bounds)

    @property
    def heading(self) -> str:
        """Its name over the map."""
        return self.title or self.key

    @property
    def account(self) -> str:
        """What was made of the user's input, if there was any."""
        return ""

    @property
    def work(self) -> int:
        """About how many multiplications one evaluation takes, for limits."""
        return 10 * self.dim

    @property
    def drawable(self) -> bool:
        return self.mappable and self.dim <= 2

    @cached_property
    def widths(self) -> Array:
        return self.bounds[:, 1] - self.bounds[:, 0]

    @cached_property
    def centre(self) -> Array:
        return self.bounds.mean(axis=1)

    @cached_property
    def units(self) -> Array:
        """The length on each axis that counts as 1 when distances are judged or drawn."""
        ratios = self.widths / self.widths.min()
        return ratios if ratios.max() > MOST_LOPSIDED else np.ones(self.dim)

    @cached_property
    def goal_radius(self) -> float:
        return GOAL_SHARE * float(length(self.widths / self.units))

    @cached_property
    def start(self) -> Array:
        """Where single-point methods begin, unless told otherwise."""
        if self.suggested_start is not None:
            return np.resize(np.array(self.suggested_start, dtype=float), self.dim)
        candidates = self.centre + self.widths * np.resize([0.3, 0.35], self.dim)[None]
        if self.drawable:
            others = lattice(self.bounds, 20).reshape(-1, self.dim)
            candidates = np.vstack([candidates, others[np.argsort(length(others - candidates), kind="stable")]])
        with np.errstate(all="ignore"):
            return candidates[np.argmax(np.isfinite(self.value(candidates)))]

    def starts(self, uniform: Callable[[int], Array], runs: int) -> Array:
        """A start for each run. `uniform(n)` draws n numbers in [0, 1) for each, for problems that start at random."""
        return np.tile(self.start, (runs, 1))

    def locate_minima(self) -> Array:
        """The local minima, in any order."""
        return find_minima(self) if self.drawable else np.empty((0, self.dim))

    @cached_property
    def minima(self) -> Array:
        """The known minima, of shape (count, dim), lowest first."""
        points = np.asarray(self.locate_minima(), dtype=float).reshape(-1, self.dim)
        return points[np.argsort(self.value(points), kind="stable")]

    @cached_property
    def floor(self) -> float | None:
        """The value of the global minimum, or None if there is none that we know of."""
        if not len(self.minima):
            return None
        lowest = float(self.value(self.minima[0]))
        if self.exact_minima:
            return lowest
        with np.errstate(all="ignore"):
            undercut = (self.value(lattice(self.bounds, 65)) < lowest - self.rounding).any()
        return None if undercut else lowest

    @cached_property
    @np.errstate(all="ignore")
    def rounding(self) -> float:
        """How far apart two values of f can be and still be called equal: a tiny share of the surface's relief."""
        values = self.value(lattice(self.bounds, 16)) if self.drawable else np.arange(5.0)
        values = np.append(values[np.isfinite(values)], [] if np.isfinite(values).any() else [0])
        low, typical = np.quantile(values, [0, 0.25])
        return float(1e-7 * (typical - low) + 64 * np.spacing(abs(low)))

    def floor_holds(self, lowest: float) -> bool:
        """Whether there is a floor that this value does not undercut, so that errors can go on a log axis."""
        return self.floor is not None and bool(lowest >= self.floor - self.rounding)

    def is_floor(self, values: Array) -> Array:
        """Whether minima of these values are global ones."""
        if self.floor is None:
            return np.zeros(np.shape(values), dtype=bool)
        return values <= self.floor + self.rounding

    @cached_property
    def global_minima(self) -> Array:
        """For each of `minima`, whether it is global."""
        return self.is_floor(self.value(self.minima))

    def nearest_minimum(self, x: Array) -> Nearest:
        """For points of shape (count, dim)."""
        if not len(self.minima):
            return Nearest(np.full(len(x), -1), np.full(len(x), np.inf), np.zeros(len(x), dtype=bool))
        distances = length((x[:, None] - self.minima) / self.units)
        index = distances.argmin(axis=1)
        return Nearest(index, distances[np.arange(len(x)), index], self.global_minima[index])

    def at_goal(self, x: Array) -> Array:
        """Whether each of (count, dim) points is inside a finish circle."""
        return self.nearest_minimum(x).distance <= self.goal_radius

    def error(self, values: Array) -> Array:
        """The height above the global minimum; the value itself where that is unknown."""
        if self.floor is None:
            return values
        heights = values - self.floor
        return np.where(heights < -self.rounding, heights, np.maximum(heights, 0))  # rounding is no undercut

    @cached_property
    @np.errstate(all="ignore")
    def safe_rate(self) -> float:
        """A learning rate that suits this problem: the inverse of the sharpest curvature at the start or a minimum."""
        curvatures = length(self.hessian(np.vstack([self.start, self.minima[:8]]))).ravel()
        slope = np.nan_to_num(length(self.gradient(self.start))) / self.widths.min()
        sharpest = curvatures[np.isfinite(curvatures)].max(initial=0)
        # The first step crosses at most a quarter of the plot; without curvature, as on a cone, a fiftieth.
        sharpest = max(sharpest, 4 * slope) if sharpest else 50 * slope or 10
        return float(f"{np.clip(1 / sharpest, 1e-12, 10):.2g}")
