"""Steps built from the gradient: as arrows that add up to the move."""

from collections.abc import Iterable

import numpy as np

from optiscope.app.film.marks import Mark, Track
from optiscope.app.sketches.base import Gauge, Sketch, before, rows
from optiscope.app.words import figure, vector
from optiscope.core import Nesterov, Rprop
from optiscope.surfaces.problem import length

PUSH = "−η × gradient"


class DescentSketch(Sketch):
    def workings(self) -> list[Mark]:
        jitter = self.run.trace("jitter")
        parts = [(self.run.trace("push"), PUSH, "ink"), (jitter, "noise", "third")]
        return self.arrows(before(self.run.positions[:, 0]), parts if jitter.any() else parts[:1])

    def story(self) -> Iterable[str]:
        slopes, pushes, jitters = (length(self.run.trace(name)) for name in ("gradient", "push", "jitter"))
        for slope, push, jitter, news in rows(before(slopes), pushes, jitters, self.progress()):
            noise = f", and noise added {figure(jitter, 2)}" if jitter else ""
            yield f"a gradient of length {figure(slope)} gave a step of {figure(push, 2)} against it{noise}; {news}."


class MomentumSketch(Sketch):
    def workings(self) -> list[Mark]:
        carried, tails = self.run.trace("carried"), before(self.run.positions[:, 0])
        marks = self.arrows(tails, [(carried, "carried velocity", "accent"), (self.run.trace("push"), PUSH, "ink")])
        if isinstance(self.run.method, Nesterov):
            ahead = Track.frames(self.place(tails + carried)[:, None], keep=self.moved)
            marks.append(Mark("dots", ahead, "where the gradient is measured", size=8, hollow=True))
        return marks

    def story(self) -> Iterable[str]:
        carried, push = self.run.trace("carried"), self.run.trace("push")
        for kept, pushed, move, news in rows(length(carried), length(push), length(carried + push), self.progress()):
            parts = f"velocity {figure(kept, 2)} and push {figure(pushed, 2)}"
            yield f"{parts} add up, as arrows, to a step of {figure(move, 2)}; {news}."


class RescaledSketch(Sketch):
    """Where the raw gradient points, against where the rescaled step went."""

    def workings(self) -> list[Mark]:
        move, tails = self.run.trace("move"), before(self.run.positions[:, 0])
        gradient = before(self.run.trace("gradient"))
        # Steps are often too short to see, so both directions are also drawn at one readable length.
        reach, units = 8 * self.run.problem.goal_radius, self.run.problem.units
        raw, rescaled = (reach * way / length(way / units)[:, None] for way in (-gradient, move))
        return [
            *self.arrows(tails, [(raw, "raw gradient's direction", "ink")], size=2, detail=True),
            *self.arrows(tails, [(rescaled, "rescaled direction", "accent")], size=2, detail=True),
            *self.arrows(tails, [(move, "step", self.colour)], size=3.5),
        ]

    def gauges(self) -> list[Gauge]:
        sizes = np.abs(self.run.trace("sizes" if isinstance(self.run.method, Rprop) else "move"))
        sizes[0] = np.nan
        return [Gauge("Step size: x solid, y dashed", size, dashed=axis > 0) for axis, size in enumerate(sizes.T)]

    def story(self) -> Iterable[str]:
        for gradient, move, news in rows(before(self.run.trace("gradient")), self.run.trace("move"), self.progress()):
            yield f"the gradient {vector(gradient)} became the step {vector(move)}; {news}."
