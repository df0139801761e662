"""Lessons: Markdown files whose `scene` blocks become buttons."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from optiscope.app import links
from optiscope.surfaces import SettingError
from optiscope.surfaces.settings import quoted

BUILT_IN = Path(__file__).parent / "lessons"
FOLDED = "answer"  # a section whose heading starts with this is hidden until it is asked for
# Without raw HTML or images, a lesson can neither run a script nor reach another host.
MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


@dataclass(frozen=True)
class Setup:
    label: str
    reading: links.Reading


@dataclass(frozen=True)
class Lesson:
    name: str  # its file's, without the ending
    title: str
    setups: list[Setup]
    _pieces: list[str]  # the HTML before each setup, and after the last

    def html(self, embed: Callable[[int, Setup], str]) -> str:
        """`embed` gives the HTML that stands for a setup."""
        embedded = [embed(index, setup) for index, setup in enumerate(self.setups)]
        return "".join(piece + after for piece, after in zip(self._pieces, [*embedded, ""], strict=True))


def lessons(folder: Path | None = None) -> tuple[dict[str, Lesson], list[str]]:
    """The lessons by name, a teacher's own first, and what is wrong with any file that is not one."""
    found: dict[str, Lesson] = {}
    faults = []
    for path in [*(sorted(folder.glob("*.md")) if folder else []), *sorted(BUILT_IN.glob("*.md"))]:
        try:
            found.setdefault(path.stem, _lesson(path, path.stat().st_mtime_ns))
        except SettingError as error:
            faults.append(f"{path.name}, {error}")
    return found, faults


def _fault(line: int, message: str) -> SettingError:
    return SettingError(f"line {line}: {message}")


@lru_cache(maxsize=256)
def _lesson(path: Path, modified: int) -> Lesson:
    try:
        tokens = MARKDOWN.parse(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise _fault(error.object[: error.start].count(b"\n") + 1, "The file is not saved as UTF-8.") from None
    if not tokens or tokens[0].tag != "h1":
        raise _fault(1, "A lesson begins with its title, as in “# The simplex”.")
    setups, pieces, folded = [], [""], False
    pending: list[Token] = []

    def flush(then: str) -> None:
        pieces[-1] += MARKDOWN.renderer.render(pending, MARKDOWN.options, {}) + then
        pending.clear()

    stream = iter(enumerate(tokens[3:], 3))
    for place, token in stream:
        if token.type == "heading_open" and token.tag == "h2":
            flush("</details>" * folded)
            heading = tokens[place + 1].content
            if folded := heading.lower().startswith(FOLDED):
                flush(f"<details><summary>{escape(heading)}</summary>")
                next(stream), next(stream)  # the heading's text and its end
                continue
        if token.type == "fence" and token.info.strip() == "scene":
            flush("")
            setups.append(_setup(token))
            pieces.append("")
        else:
            if token.type in ("heading_open", "heading_close"):
                token.tag = f"h{min(int(token.tag[1]) + 1, 6)}"  # the page has its own h1, and the title is an h2
            pending.append(token)
    flush("</details>" * folded)
    pieces[0] = f"<h2>{escape(tokens[1].content)}</h2>{pieces[0]}"
    return Lesson(path.stem, tokens[1].content, setups, pieces)


def _setup(block: Token) -> Setup:
    """A block holds `name = value` lines, or a link copied from the app."""
    first_line = block.map[0] + 1 if block.map else 1
    written = {"preview": "off"}  # or the curves would give the answer away
    lines: dict[str, int] = {}
    for line, content in enumerate(block.content.splitlines(), first_line + 1):
        name, equals, value = (part.strip() for part in content.partition("="))
        if not name or name.startswith("#"):
            continue
        if not equals:
            raise _fault(line, f"Expected name = value, not {quoted(name)}.")
        given = links.pairs(content.strip()) if "?" in name else {name: value}
        written |= given
        lines |= dict.fromkeys(given, line)
    label = written.pop("label", "Set up the scene")
    reading = links.read(written.items())
    for name, complaint in reading.complaints.items():
        raise _fault(lines.get(name, first_line), complaint)
    return Setup(label, reading)
