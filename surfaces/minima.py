"""Find minima numerically, and tell what kind of place a point is, by looking around it."""

from __future__ import annotations

from enum import IntEnum
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from optiscope.surfaces.problem import Array, Problem

SEARCH_GRID = 129
MOST_MINIMA = 128
MOST_POLISHING_STEPS = 60
PROBE_SHARES = np.array([1e-5, 1e-4, 1e-3])  # how far around a point to look, as shares of the plot
LADDER = 0.25 ** np.arange(20)


class Ground(IntEnum):
    """The kind of place a point is."""

    MINIMUM = 0
    SLOPE = 1
    SADDLE = 2
    PEAK = 3
    FLAT = 4
    EDGE = 5  # of the region where f is defined
    PIT = 6  # next to a pole, where f falls without limit


def lattice(bounds: Array, count: int) -> Array:
    """Evenly spaced points over `bounds`, of shape (count, ..., count, dim)."""
    return np.stack(np.meshgrid(*(np.linspace(low, high, count) for low, high in bounds)), axis=-1)


def _ranked(problem: Problem, x: Array) -> Array:
    values = problem.value(x)
    return np.where(np.isfinite(values), values, np.inf)


def _principal(problem: Problem, x: Array) -> tuple[Array, Array]:
    """The curvatures and their directions (as rows), with the plot scaled to a unit box."""
    hessian = problem.hessian(x) * problem.widths * problem.widths[:, None]
    curvatures, directions = np.linalg.eigh(np.nan_to_num(hessian, posinf=0, neginf=0))
    return curvatures, np.swapaxes(directions, -1, -2)


def _compass(problem: Problem, x: Array) -> Array:
    """The principal directions and then the axes, in opposite pairs: shape (count, 2, directions, dim)."""
    axes = np.broadcast_to(np.eye(problem.dim), (len(x), problem.dim, problem.dim))
    ways = np.concatenate([_principal(problem, x)[1], axes], axis=1)
    return np.stack([ways, -ways], axis=1) * problem.widths


def _lowest_around(problem: Problem, x: Array, share: float) -> Array:
    """The lowest points of a small circle round each 2-D point, one on either side: shape (count, 2, 2).

    A kinked valley, such as that of |x − 2y|, runs along none of the compass's directions.
    """

    def circle(angles: Array) -> Array:
        return x[:, None, None] + share * problem.widths * np.stack([np.cos(angles), np.sin(angles)], axis=-1)

    def best(angles: Array) -> Array:
        return np.take_along_axis(angles, _ranked(problem, circle(angles)).argmin(axis=2)[..., None], axis=2)

    gap = np.pi / 12
    first = best(np.tile(gap * np.arange(24), (len(x), 1, 1)))
    angles = np.concatenate([first, best(first + np.pi + gap * np.arange(-6, 7))], axis=1)
    for _ in range(9):
        gap /= 4
        angles = best(angles + gap * np.arange(-3, 4))
    return circle(angles)[:, :, 0]


@np.errstate(all="ignore")
def survey(problem: Problem, x: Array) -> Array:
    """The `Ground` at each of (count, dim) points."""
    here = problem.value(x)
    noise = 4 * np.spacing(np.abs(here))
    around = problem.value(x[:, None, None, None] + _compass(problem, x)[..., None, :] * PROBE_SHARES[:, None])
    rises = (around - here[:, None, None, None]) / noise[:, None, None, None]
    # In each direction, the nearest probe that differs from f here by more than rounding decides.
    rise = np.take_along_axis(rises, (np.abs(rises) > 1).argmax(axis=-1)[..., None], axis=-1)[..., 0]
    lower, higher = rise < -1, rise > 1
    # Along the principal directions, a saddle falls both ways or rises both ways; a slope falls only one way.
    falls, climbs = lower[..., : problem.dim], higher[..., : problem.dim]
    tests = {
        Ground.PEAK: lower.all(axis=(1, 2)),
        Ground.SADDLE: (falls[:, 0] & falls[:, 1]).any(axis=1) & ~(falls & climbs[:, ::-1]).any(axis=(1, 2)),
        Ground.SLOPE: lower.any(axis=(1, 2)),
        Ground.EDGE: ~np.isfinite(around[..., 0]).all(axis=(1, 2)),
        Ground.FLAT: ~higher.any(axis=(1, 2)),
        Ground.PIT: _bottomless(problem, x),
    }
    ground = np.select(list(tests.values()), list(tests), Ground.MINIMUM)
    if problem.dim == 2 and not problem.exact_minima and len(rows := np.flatnonzero(ground == Ground.MINIMUM)):
        lowest = _ranked(problem, _lowest_around(problem, x[rows], PROBE_SHARES[1])).min(axis=1)
        ground[rows[lowest < (here - noise)[rows]]] = Ground.SLOPE
    return ground


@np.errstate(all="ignore")
def polish(problem: Problem, x: Array) -> Array:
    """Move (count, dim) points down into their minima, by the best of Newton's step and a compass search."""
    x = np.array(x, dtype=float)
    moving = np.arange(len(x))
    for turn in range(MOST_POLISHING_STEPS):
        if not len(moving):
            break
        here = x[moving]
        curvatures, axes = _principal(problem, here)
        along = np.matvec(axes, problem.gradient(here) * problem.widths) / np.abs(curvatures)
        newton = np.nan_to_num(-np.vecmat(np.nan_to_num(along), axes))
        # Short steps keep each point in its own basin.
        newton *= problem.widths / np.maximum(1, np.abs(newton).max(axis=1, keepdims=True) / 0.01)
        moves = newton[:, None]
        if problem.drawable:
            moves = np.hstack([moves, 0.01 * _compass(problem, here).reshape(len(here), -1, problem.dim)])
        trials = (here[:, None, None] + moves[:, :, None] * LADDER[:, None]).reshape(len(here), -1, problem.dim)
        if problem.dim == 2 and not problem.exact_minima:
            trials = np.hstack([trials, _lowest_around(problem, here, 0.02 * LADDER[turn % 6])])
        values = _ranked(problem, trials)
        better = values.min(axis=1) < _ranked(problem, here)
        moving = moving[better]
        x[moving] = trials[better, values.argmin(axis=1)[better]]
    return x


@np.errstate(all="ignore")
def find_minima(problem: Problem) -> Array:
    """The minima inside the plot of a 1-D or 2-D problem: the dips of a grid, polished and checked."""
    grid = lattice(problem.bounds, SEARCH_GRID)
    values = _ranked(problem, grid)
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(values, 1, mode="edge"), (3,) * problem.dim)
    window_axes = tuple(range(-problem.dim, 0))
    dips = (values == windows.min(axis=window_axes)) & (values < windows.max(axis=window_axes))
    points = polish(problem, grid[dips][np.argsort(values[dips], kind="stable")[:MOST_MINIMA]])
    points = points[(np.abs(points - problem.centre) <= problem.widths * 0.500001).all(axis=1)]
    points = points[survey(problem, points) == Ground.MINIMUM]
    close = np.abs((points[:, None] - points) / problem.widths).max(axis=-1) < 1e-3
    return points[~np.tril(close, -1).any(axis=1)]


def _bottomless(problem: Problem, x: Array) -> Array:
    """Whether f is still falling steeply at the smallest scale, as it is next to a pole."""
    near, far = (problem.value(x + share * problem.widths * np.resize([1, 0.6], problem.dim)) for share in (1e-8, 1e-3))
    here = problem.value(x)
    return np.abs(near - here) > 0.1 * np.abs(far - here) + 1e-12 * np.abs(here)
