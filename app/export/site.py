"""Every lesson as a static site."""

from collections.abc import Iterator
from functools import partial
from html import escape
from pathlib import Path
from urllib.parse import quote

from optiscope.app.export import export
from optiscope.app.lesson import Lesson, Setup
from optiscope.app.look import Look
from optiscope.app.stage.stage import asset
from optiscope.app.worker import Progress, finished

META = '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
LAYOUT = """body { margin: 0; display: flex; flex-wrap: wrap; font: 15px system-ui, sans-serif; color: var(--ink); }
#lesson { flex: 0 1 23em; box-sizing: border-box; max-height: 100vh; overflow: auto; padding: 12px 16px; }
iframe { flex: 1 1 600px; height: 100vh; border: 0; border-left: 1px solid var(--rule); }"""


def _page(title: str, text: str, stage: str = "") -> str:
    css = f"html {{ {Look().css} }}\n{LAYOUT}\n{asset('lesson.css', 'optiscope.app.page')}"
    head = f"{META}<title>{escape(title)}</title>"
    return (
        f'<!DOCTYPE html>\n<html lang="en">{head}<style>{css}</style>\n<main id="lesson">{text}</main>{stage}</html>\n'
    )


def _scene_file(lesson: Lesson, index: int) -> str:
    return f"scenes/{lesson.name}-{index + 1}.html"


def _link(lesson: Lesson, index: int, setup: Setup) -> str:
    return f'<a class="setup" target="stage" href="{quote(_scene_file(lesson, index))}">{escape(setup.label)}</a>'


def write_site(lessons: dict[str, Lesson], folder: Path) -> Iterator[Progress]:
    (folder / "scenes").mkdir(parents=True, exist_ok=True)
    for done, lesson in enumerate(lessons.values()):
        for index, setup in enumerate(lesson.setups):
            reading = setup.reading
            (folder / _scene_file(lesson, index)).write_bytes(
                finished(export("html", reading.scene, reading.cue, reading.look))
            )
        stage = f'<iframe name="stage" title="The scene" src="{quote(_scene_file(lesson, 0))}"></iframe>'
        text = '<a href="index.html">All lessons</a>' + lesson.html(partial(_link, lesson))
        text += "<p><small>These scenes are recordings. Changing settings and running studies need the app.</small></p>"
        (folder / f"lesson-{lesson.name}.html").write_text(
            _page(lesson.title, text, stage if lesson.setups else ""), "utf-8"
        )
        yield Progress(done / len(lessons))
    items = "".join(
        f'<a class="entry" href="lesson-{quote(name)}.html">{escape(lesson.title)}</a>'
        for name, lesson in lessons.items()
    )
    (folder / "index.html").write_text(_page("Optiscope lessons", f"<h1>Optiscope lessons</h1>{items}"), "utf-8")
    yield Progress(1, folder / "index.html")
