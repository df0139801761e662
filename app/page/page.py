"""Assembles the page for one visitor."""

from functools import cache, cached_property
from importlib.resources import files
from typing import Any

import jinja2
import panel as pn
import panel_material_ui as pmui
from bokeh.document import Document

from optiscope.app import links
from optiscope.app.built_in import built_in, built_ins
from optiscope.app.film.film import shoot
from optiscope.app.look import PALETTES
from optiscope.app.page.sidebar import Sidebar
from optiscope.app.page.study_panel import StudyPanel
from optiscope.app.page.visit import Visit
from optiscope.app.scene_runs import SceneRuns

THEME = {
    name: {
        "palette": {"primary": {"main": colours["brand"]}},
        "typography": {"fontFamily": "system-ui, sans-serif", "fontSize": 12},
    }
    for name, colours in PALETTES.items()
}


@cache
def _template() -> jinja2.Template:
    folder = files("optiscope.app.page")
    loader = jinja2.FunctionLoader(lambda name: (folder / name).read_text(encoding="utf-8"))
    return jinja2.Environment(loader=loader, autoescape=True).get_template("page.html")


class Page:
    def __init__(self, doc: Document, arguments: dict[str, list[bytes]]) -> None:
        pairs = [(name, values[-1].decode(errors="replace")) for name, values in arguments.items()]
        reading = links.read(pair for pair in pairs if not pair[0].startswith("bokeh-"))
        self.visit = visit = Visit(doc, reading.scene, reading.cue, reading.look)
        visit.answers["scene"] = self._open_built_in
        self.sidebar = pn.Column(sizing_mode="stretch_width", name="sidebar")
        doc.add_root(visit.stage.layout)
        self.study = pn.Column(sizing_mode="stretch_width", name="study")
        for area in (self.sidebar, self.study):
            area.server_doc(doc, title="Optiscope", location=False)
        visit.answers["studies"] = lambda request: self.studies.open()
        doc.template = _template()
        doc.template_variables.update(
            look=reading.look,
            notice=reading.complaints and f"Part of this link could not be used. {reading.summary}",
            scenes={name: (each.title, links.query(links.entries(each.scene))) for name, each in built_ins().items()},
        )
        # The first picture does not wait for the widgets.
        visit.answers["shown"] = self._add_controls

    def _add_controls(self, request: dict[str, Any]) -> None:
        if self.visit.look.controls and not len(self.sidebar):
            self.sidebar[:] = [
                pmui.Column(Sidebar(self.visit).view, theme_config=THEME, sizing_mode="stretch_width", margin=0)
            ]

    @cached_property
    def studies(self) -> StudyPanel:
        panel = StudyPanel(self.visit)
        self.study[:] = [pmui.Column(panel.view, theme_config=THEME, sizing_mode="stretch_width", margin=0)]
        return panel

    def _open_built_in(self, request: dict[str, Any]) -> None:
        chosen = built_in(request["name"])
        self.visit.show(chosen.scene, chosen.cue)


def warm_up() -> None:
    """Do the imports and first-time work that would otherwise fall on the first visitor."""
    scene = built_in("ga").scene
    shoot(scene, SceneRuns(scene).advance())
    _template()
