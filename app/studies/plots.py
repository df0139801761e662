"""The charts of each study."""

from dataclasses import replace
from functools import singledispatch
from typing import Any

import holoviews as hv
import numpy as np
import pandas as pd
from bokeh.palettes import Viridis256

from optiscope.app.film.backdrop import backdrop, home_view
from optiscope.app.film.charts import log_ticks
from optiscope.app.look import Look
from optiscope.app.scene import Scene
from optiscope.app.studies.charts import Chart, axes, bands, closest, contender_key, dots, on_floor
from optiscope.app.studies.seeds import SeedsResult
from optiscope.app.studies.starts import DIVERGED, OTHER, UNDEFINED, UNFINISHED, StartsResult
from optiscope.app.studies.sweep import DIMENSION, GRID_SIDE, Axis, SweepResult, varied
from optiscope.app.words import figure

BASINS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#f0e442")
FAILURES = {OTHER: "#8c6d4f", DIVERGED: "#222222", UNDEFINED: "#d55e00", UNFINISHED: "#b5bcc4"}
PALEST = 0.6  # the share of white in the dearest start's colour


@singledispatch
def charts(result: Any, look: Look) -> list[Chart]:
    raise NotImplementedError


@charts.register
def _(result: SeedsResult, look: Look) -> list[Chart]:
    scene, problem, by_cost = result.scene, result.scene.problem, result.scene.staging.by_evaluations
    unit = "evaluations" if by_cost else "steps"
    cost = "forward passes" if by_cost and not problem.mappable else unit
    lowest = min(each.outcomes["best_f"].min() for each in result.ensembles.values())
    log = problem.floor_holds(lowest)
    error, height = (problem.error, "best error") if log else (np.asarray, "best f")
    errors = {
        index: replace(each.best[unit], quartiles=error(each.best[unit].quartiles))
        for index, each in result.ensembles.items()
    }
    key = contender_key(scene, result.ensembles, look)
    found = [
        Chart(
            f"{height.capitalize()}: median and quartiles",
            bands(errors, cost, height, look, x_log=by_cost, y_log=log),
            key=key,
        )
    ]
    if spreads := {index: each.spread[unit] for index, each in result.ensembles.items() if each.spread}:
        found.append(
            Chart("Spread: median and quartiles", bands(spreads, cost, "spread", look, x_log=by_cost, y_log=True))
        )

    runs = pd.concat(
        pd.DataFrame(
            {
                "index": index,
                "cost": result.cost(index, by_cost),
                "spent": each.outcomes[unit],
                "error": error(each.outcomes["best_f"]),
                "seed": result.seeds,
                "status": each.outcomes["status"],
            }
        )
        for index, each in result.ensembles.items()
    )
    solved = np.isfinite(runs.cost)
    runs[unit] = runs.cost.where(solved, runs.spent)
    options = axes(
        runs[unit], runs.error, f"{cost} to the goal, or in all", f"final {height}", x_log=by_cost, y_log=log
    )
    runs["y"], runs["goal"] = on_floor(runs.error.to_numpy(), options), np.where(solved, "met", "not met")
    shares, marks = [], []
    for index, own in runs.groupby("index"):
        x = np.concatenate([options["xlim"][:1], np.sort(own.cost[own.goal == "met"]), [runs[unit].max()]])
        share = 100 * np.minimum(np.arange(len(x)), len(x) - 2) / len(own)
        shares.append(
            hv.Curve((x, share)).opts(interpolation="steps-post", color=look.palette[f"c{index}"], line_width=2.5)
        )
        marks += [
            dots(part[[unit, "y", "seed", "goal", "status"]], index, look, fill_alpha=0.7 * (goal == "met"))
            for goal, part in own.groupby("goal")
        ]

    def play(x: float, y: float) -> Scene:
        return scene.staged(
            seed=int(runs.seed.iloc[closest(runs[unit].to_numpy(), runs.y.to_numpy(), (x, y), options)])
        )

    return [
        *found,
        Chart(
            "Share solved",
            hv.Overlay(shares).opts(**axes(runs[unit], np.array([0, 100]), cost, "% of seeds", x_log=by_cost)),
        ),
        Chart("Every run (hollow: unsolved). Click one to play it", hv.Overlay(marks).opts(**options), play),
    ]


@charts.register
def _(result: StartsResult, look: Look) -> list[Chart]:
    problem = result.scene.problem
    names, which = np.unique(result.fates, return_inverse=True)
    palette = FAILURES | dict(zip(result.minimum_names, BASINS, strict=False))
    rgb = np.array([list(bytes.fromhex(palette[name][1:])) for name in names])[which]
    costs = np.log(result.costs)
    arrived = np.isin(result.fates, [*result.minimum_names, OTHER])
    cheap, dear = np.quantile(costs[arrived], [0.02, 0.98]) if arrived.any() else (0, 0)
    pale = (arrived * PALEST * ((costs - cheap) / (dear - cheap or 1)).clip(0, 1))[:, None]
    pixels = (rgb * (1 - pale) + 255 * pale).astype(np.uint8).reshape(result.side, result.side, 3)
    (left, right), (bottom, top) = problem.bounds
    layers = [
        hv.RGB(pixels[::-1], bounds=(left, bottom, right, top)),
        hv.Path([backdrop(problem, home_view(problem)).lines]).opts(color="white", alpha=0.35, line_width=1),
        hv.Points(problem.minima).opts(marker="cross", size=14, color="black", line_width=2),
        hv.Points([result.starts[result.best]]).opts(marker="star", size=22, color="#f0e442", line_color="black"),
    ]
    plot = hv.Overlay(layers).opts(
        xlim=(left, right), ylim=(bottom, top), aspect=float(np.divide(*(problem.widths / problem.units)))
    )

    def play(x: float, y: float) -> Scene:
        nearest = np.abs((result.starts - (x, y)) / problem.widths).max(axis=1).argmin()
        return replace(result.scene, start=tuple(result.starts[nearest].tolist()))

    shading = f" Paler costs more: {np.exp(cheap):,.0f} to {np.exp(dear):,.0f} evaluations." if dear > cheap else ""
    label = result.scene.labels[result.contender]
    title = f"{label} from {result.side} × {result.side} starts; ★ is the best.{shading} Click to play"
    return [Chart(title, plot, play, tuple((palette[name], name) for name in names))]


@charts.register
def _(result: SweepResult, look: Look) -> list[Chart]:
    if len(result.axes) == 2:
        measures = {"error": "Best error", "solved": "Share solved"}
        measures |= {"spread": "Final spread"} if result.runs.spread.any() else {"diverged": "Share diverged"}
        return [_heat_map(result, name, title) for name, title in measures.items()]
    (axis,) = result.axes
    return [
        _against(result, axis, "evaluations_to_goal", "Evaluations to the goal", look),
        _against(result, axis, "error", "Best error (× diverged)", look),
    ]


def _against(result: SweepResult, axis: Axis, measure: str, title: str, look: Look) -> Chart:
    runs, cells = result.runs.astype({measure: float}), result.cells()
    beside_grid = axis.name == DIMENSION and measure != "error"
    log = measure != "error" or result.scene.problem.floor is not None
    heights = runs[measure].to_numpy()
    options = axes(
        np.array(axis.values),
        np.append(heights, [1e3 * np.nanmax([1, *heights])] if beside_grid else []),
        axis.label,
        "",
        x_log=axis.log,
        y_log=log,
    )
    runs = runs.assign(x=runs[axis.name], y=on_floor(heights, options))
    layers, key = [], contender_key(result.scene, runs["index"].unique(), look)
    for index, own in runs.groupby("index"):
        medians = cells[cells["index"] == index]
        layers.append(
            hv.Curve((medians[axis.name], on_floor(medians[measure].to_numpy(), options))).opts(
                color=look.palette[f"c{index}"], line_width=2
            )
        )
        for diverged, part in own.groupby(own.status == "diverged"):
            style = {"marker": "x", "size": 13, "line_width": 2, "color": look.palette["alert"]} if diverged else {}
            layers.append(dots(part[["x", "y", "seed", "status"]], index, look, **style))
    if beside_grid:
        last = float(min(axis.values[-1], 100))
        dims = np.geomspace(axis.values[0], min(last, 20), 100)
        layers.append(hv.Curve((dims, float(GRID_SIDE) ** dims)).opts(color=look.palette["ink"], line_dash="dashed"))
        key += (
            (
                look.palette["ink"],
                f"a grid sure to meet the goal: {GRID_SIDE}^D, which is {figure(GRID_SIDE**last)} at D = {last:g}",
            ),
        )

    def play(x: float, y: float) -> Scene:
        run = runs.iloc[closest(runs.x.to_numpy(), runs.y.to_numpy(), (x, y), options)]
        return varied(result.scene, int(run["index"]), {axis.name: run.x}).staged(seed=int(run.seed))

    if runs.y.isna().all():
        return Chart(f"{title}: no run got there", hv.Overlay(layers).opts(**options), key=key)
    return Chart(
        f"{title}. Click a run to play it", hv.Overlay(layers).opts(**options), play, key if measure != "error" else ()
    )


def _heat_map(result: SweepResult, measure: str, title: str) -> Chart:
    across, up = result.axes
    cells = result.cells()
    grid = (
        cells.pivot_table(measure, up.name, across.name, dropna=False)
        .reindex(index=up.values, columns=across.values)
        .to_numpy()
    )
    options = axes(np.array(across.values), np.array(up.values), across.label, up.label, x_log=across.log, y_log=up.log)
    edges = [_edges(axis) for axis in result.axes]
    options |= {"xlim": (edges[0][0], edges[0][-1]), "ylim": (edges[1][0], edges[1][-1])}
    scale: dict[str, Any] = {"clim": (0, 1)} if measure in ("solved", "diverged") else {}
    if measure == "spread" or (measure == "error" and result.scene.problem.floor is not None):
        grid = np.log10(grid.clip(1e-12, 1e6))
        ticks = log_ticks(1e-12, 1e6)
        scale = {
            "clim": (-12, 6 if measure == "spread" else 2),
            "colorbar_opts": {"major_label_overrides": {float(np.log10(tick)): name for tick, name in ticks.items()}},
            "cticks": np.log10(list(ticks)).tolist(),
        }
    plot = hv.QuadMesh((*edges, grid)).opts(cmap=list(Viridis256), colorbar=True, **scale, **options)

    def play(x: float, y: float) -> Scene:
        changes = {
            axis.name: axis.values[np.searchsorted(edge[1:-1], at)]
            for axis, edge, at in zip(result.axes, edges, (x, y), strict=True)
        }
        return varied(result.scene, int(cells["index"][0]), changes)

    return Chart(f"{title}. Click a cell to play it", plot, play)


def _edges(axis: Axis) -> np.ndarray:
    centres = np.log(axis.values) if axis.log else np.array(axis.values, dtype=float)
    padded = np.pad(centres, 1, mode="reflect", reflect_type="odd")
    edges = (padded[1:] + padded[:-1]) / 2
    return np.exp(edges) if axis.log else edges
