"""A scene's runs, computed in slices and shared by every visitor who shows the same one."""

from collections.abc import Hashable
from dataclasses import dataclass
from weakref import WeakValueDictionary

import numpy as np

from optiscope.app import plugins
from optiscope.app.scene import Scene
from optiscope.core import Method, Run
from optiscope.core.recording import Recorder
from optiscope.surfaces import SettingError

_finished: WeakValueDictionary[Hashable, Run] = WeakValueDictionary()


@dataclass(frozen=True)
class Failure:
    """Why a contender cannot run. The others go on without it."""

    message: str


class SceneRuns:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.runs: dict[int, Run | Failure] = {}
        self._recorders: dict[int, Recorder] = {}

    @property
    def unfinished(self) -> list[int]:
        return [
            index for index in range(len(self.scene.contenders)) if index in self._recorders or index not in self.runs
        ]

    def advance(self, seconds: float = np.inf) -> list[Run | Failure]:
        """Compute for about this long, and return each contender's run so far."""
        waiting = self.unfinished
        for index in waiting:
            try:
                self.runs[index] = self._record(index, seconds / len(waiting))
            except Exception as error:
                self._recorders.pop(index, None)
                self.runs[index] = Failure(plugins.told(error))
        return [self.runs[index] for index in sorted(self.runs)]

    def all_or_raise(self) -> list[Run]:
        """Every run, finished. For scripts, where a missing contender is an error."""
        runs = self.advance()
        if failures := [run.message for run in runs if isinstance(run, Failure)]:
            raise SettingError(" ".join(failures))
        return [run for run in runs if isinstance(run, Run)]

    def _record(self, index: int, seconds: float) -> Run:
        scene, method = self.scene, self.scene.contenders[index]
        key = self._key(method)
        if (run := _finished.get(key)) is None:
            if index not in self._recorders:
                self._recorders[index] = Recorder(
                    method, scene.problem, scene.staging, scene.start, scene.problem.drawable
                )
            run = self._recorders[index].record(seconds)
        if run.status != "running":
            self._recorders.pop(index, None)
            _finished[key] = run
        return run

    def _key(self, method: Method) -> Hashable:
        scene, terms = self.scene, self.scene.staging
        start = scene.start if method.uses_start else None
        return method.identity, scene.problem.identity, terms.seed, terms.steps, terms.stop_at_goal, start
