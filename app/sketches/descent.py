"""Steps built from the gradient: as arrows that add up to the move."""

from collections.abc import Iterable

from optiscope.app.film.marks import Mark
from optiscope.app.sketches.base import Sketch, before, rows
from optiscope.app.words import figure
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
