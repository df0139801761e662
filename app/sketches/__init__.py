"""How each method's workings are drawn and told. A method without a sketch of its own gets points and a trail."""

from optiscope.app.sketches.base import Sketch
from optiscope.app.sketches.descent import DescentSketch
from optiscope.app.sketches.ga import GASketch
from optiscope.app.sketches.pso import PSOSketch
from optiscope.app.sketches.search import SearchSketch
from optiscope.core import Run
from optiscope.core.line_search import SearchStep
from optiscope.core.methods.ga import Generation
from optiscope.core.methods.gd import Descent
from optiscope.core.methods.pso import Swarm

__all__ = ["Sketch", "sketch_of"]

SKETCHES: dict[type, type[Sketch]] = {
    Generation: GASketch,
    Swarm: PSOSketch,
    Descent: DescentSketch,
    SearchStep: SearchSketch,
}


def sketch_of(run: Run, owner: int, traced: int | None = None) -> Sketch:
    """The sketch for the kind of step that the run recorded."""
    kinds = type(run.history[0]).__mro__ if run.history and run.problem.drawable else ()
    return next((SKETCHES[kind] for kind in kinds if kind in SKETCHES), Sketch)(run, owner, traced)
