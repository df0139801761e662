"""Many seeds: what a scene does in general, and whether its contenders can be told apart."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from optiscope.app import plugins
from optiscope.app.scene import Scene
from optiscope.app.studies.study import Study, part_of, runs_table, scene_starts, seeds_from
from optiscope.app.words import figure
from optiscope.app.worker import Progress
from optiscope.core.batch import NEVER
from optiscope.core.ensemble import Ensemble, ensemble
from optiscope.core.statistics import RISK, holm, median_interval, share_interval, sign_test
from optiscope.surfaces import SettingError
from optiscope.surfaces.problem import Array
from optiscope.surfaces.settings import integer, quoted, text

LEGEND = (
    "Brackets are 95% intervals. Steps and evaluations are to the goal, among the runs that solved it. Pairs are "
    "compared seed by seed (a sign test, with Holm's correction), and an unsolved run counts as the slowest; "
    "a score such as 14:5 counts the seeds won, the higher count first."
)


@dataclass(frozen=True)
class SeedsResult:
    scene: Scene
    seeds: Array
    ensembles: dict[int, Ensemble]  # by contender
    absent: list[str]  # why any contender is missing

    def cost(self, index: int, by_evaluations: bool) -> Array:
        """Each run's cost to the goal; ∞ if it never got there."""
        cost = self.ensembles[index].outcomes["evaluations_to_goal" if by_evaluations else "reached"]
        return np.where(cost == NEVER, np.inf, cost)

    def _spread_title(self, step: int) -> str:
        return "Final spread" if step == self.scene.staging.steps else f"Spread at step {step}"

    def _constant(self, index: int) -> bool:
        """Whether all its runs are one and the same, and so no sample at all."""
        each = self.ensembles[index]
        alike = all(len(np.unique(each.outcomes[name])) == 1 for name in ("best_f", "evaluations"))
        return len(self.seeds) > 1 and not each.spread and alike

    def table(self) -> Any:
        scene = self.scene
        tables = [
            runs_table(
                scene,
                scene.labels[index],
                scene.contenders[index],
                {"seed": self.seeds}
                | each.outcomes
                | {f"spread_at_{step}": wide for step, wide in each.spread_at.items()},
            )
            for index, each in self.ensembles.items()
        ]
        return pd.concat(tables, ignore_index=True)

    def summaries(self) -> list[Any]:
        return [self._summary(), self._comparisons()]

    def _summary(self) -> Any:
        rows, count, problem = [], len(self.seeds), self.scene.problem
        for index, each in self.ensembles.items():
            steps, evaluations = self.cost(index, False), self.cost(index, True)
            solved = np.isfinite(steps)
            low, high = share_interval(int(solved.sum()), count)
            row = {"Contender": self.scene.labels[index], "Solved": f"{solved.sum()}/{count} [{low:.0%}, {high:.0%}]"}
            if problem.mappable:
                row["Ends at global"] = f"{each.outcomes['is_global'].sum()}/{count}"
            row |= {"Median steps": _median(steps[solved]), "Median evaluations": _median(evaluations[solved])}
            if self._constant(index):
                row |= {name: cell.partition(" [")[0] for name, cell in row.items() if name != "Contender"}
            rows.append(row | {self._spread_title(step): _median(wide, 2) for step, wide in each.spread_at.items()})
        return pd.DataFrame(rows).fillna("–")

    def _comparisons(self) -> Any:
        """For each pair and each measure, who is ahead, if anyone."""
        labels = self.scene.labels
        tests: dict[tuple[tuple[int, int], str], tuple[int, int, float]] = {}
        for pair in combinations(self.ensembles, 2):
            if all(map(self._constant, pair)):
                continue
            both = [self.ensembles[index] for index in pair]
            measures = {
                "Fewer steps": [self.cost(index, False) for index in pair],
                "Fewer evaluations": [self.cost(index, True) for index in pair],
                "Lower best f": [each.outcomes["best_f"] for each in both],
            }
            if all(each.spread for each in both):
                measures["Lower final spread"] = [each.outcomes["spread"] for each in both]
            tests |= {(pair, name): sign_test(*samples) for name, samples in measures.items()}
        rows: dict[tuple[int, int], dict[str, str]] = {}
        for ((pair, name), (lower, higher, _)), p in zip(
            tests.items(), holm([test[2] for test in tests.values()]), strict=True
        ):
            verdict = labels[pair[higher > lower]] if p < RISK else "cannot be told apart"
            row = rows.setdefault(pair, {"Pair": f"{labels[pair[0]]} against {labels[pair[1]]}"})
            row[name] = f"{verdict} ({max(lower, higher)}:{min(lower, higher)})"
        return pd.DataFrame(rows.values()).fillna("–")

    def remarks(self) -> list[str]:
        constant = [self.scene.labels[index] for index in self.ensembles if self._constant(index)]
        same = [f"The seed made no difference to {', '.join(constant)}: try many starts instead."] if constant else []
        return [*self.absent, *same, LEGEND]


def _median(sample: Array, digits: int = 3) -> str:
    if not len(sample):
        return "–"
    interval = median_interval(sample)
    bracket = f" [{figure(interval[0], digits)}, {figure(interval[1], digits)}]" if interval else ""
    return figure(float(np.median(sample)), digits) + bracket


class Seeds(Study):
    key, title = "seeds", "Many seeds"

    seeds = integer(20, "Seeds", "How many seeds, counting up from the scene's.", (1, 1000))
    spread_at = text("", "Spread at steps", "Up to four steps, such as 10, 30. The last step, if empty.")

    def _chosen_steps(self, scene: Scene) -> list[int]:
        words = re.findall(r"[^,\s]+", self.spread_at) or [str(scene.staging.steps)]
        if len(words) > 4 or not all(
            re.fullmatch("[0-9]{1,4}", word) and int(word) <= scene.staging.steps for word in words
        ):
            wanted = f"up to four steps from 0 to {scene.staging.steps:,}"
            raise SettingError(f"Spread at steps must be {wanted}, not {quoted(self.spread_at)}.", "spread_at")
        return sorted(set(map(int, words)))

    def runs(self, scene: Scene) -> int:
        self._chosen_steps(scene)
        return self.seeds

    def conduct(self, scene: Scene) -> Iterator[Progress]:
        seeds, starts = seeds_from(scene, self.seeds), scene_starts(scene, self.seeds)
        ensembles, absent = {}, []
        for index, method in enumerate(scene.contenders):
            work = ensemble(method, scene.problem, scene.staging, seeds, starts, self._chosen_steps(scene))
            try:
                ensembles[index] = yield from part_of(work, index, len(scene.contenders))
            except Exception as error:
                absent.append(f"{scene.labels[index]} cannot run. {plugins.told(error)}")
        if not ensembles:
            raise SettingError(" ".join(absent))
        yield Progress(1, SeedsResult(scene, seeds, ensembles, absent))
