"""Test surfaces that exist in any dimension."""

from functools import cached_property

import numpy as np

from optiscope.surfaces.minima import polish
from optiscope.surfaces.problem import Array, Problem
from optiscope.surfaces.settings import integer

MAX_DIM = 200


class Scalable(Problem):
    exact_minima = True

    dim = integer(2, "Dimensions", "The number of coordinates; past two, curves replace the map.", (1, MAX_DIM))

    @cached_property
    def bounds(self) -> Array:
        return np.array(self.plot if self.dim == len(self.plot) else self.plot[:1] * self.dim, dtype=float)


class Rosenbrock(Scalable):
    """Σ (1 − xᵢ)² + 100(xᵢ₊₁ − xᵢ²)²"""

    key, title = "rosenbrock", "Rosenbrock"
    plot, suggested_start = ((-2, 2), (-1, 3)), (-1.2, 1)

    dim = integer(2, "Dimensions", "The number of coordinates; past two, curves replace the map.", (2, MAX_DIM))

    def value(self, x: Array) -> Array:
        x = np.asarray(x, dtype=float)
        head, tail = x[..., :-1], x[..., 1:]
        return ((1 - head) ** 2 + 100 * (tail - head * head) ** 2).sum(axis=-1)

    def gradient(self, x: Array) -> Array:
        x = np.asarray(x, dtype=float)
        head, tail = x[..., :-1], x[..., 1:]
        wall = 200 * (tail - head * head)
        gradient = np.zeros_like(x)
        gradient[..., :-1] = 2 * (head - 1 - head * wall)
        gradient[..., 1:] += wall
        return gradient

    def locate_minima(self) -> Array:
        ones = np.ones((1, self.dim))
        if self.dim < 4:
            return ones
        # From four dimensions up there is a second minimum, near (−1, 1, …, 1).
        return np.vstack([ones, polish(self, np.hstack([[[-1]], ones[:, 1:]]))])
