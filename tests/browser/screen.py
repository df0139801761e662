"""The app as a visitor sees it: what is drawn is read back from Bokeh's glyph views, not from the film."""

import io
import re
from contextlib import contextmanager

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from benchmarks.rig import visit

DRAWN = """([pane, label, type]) => {
  const view = Bokeh.index.find_one(player.projector.plots[pane]);
  return view.computed_renderer_views
    .filter(({ model }) => model.name === label && model.glyph?.type === type)
    .flatMap(({ glyph }) => Array.from(glyph.x, (x, i) => [x, glyph.y[i]]));
}"""
PIXEL = """([pane, x, y]) => {
  const { el, frame } = Bokeh.index.find_one(player.projector.plots[pane]);
  const corner = el.getBoundingClientRect();
  return [corner.left + frame.x_scale.compute(x), corner.top + frame.y_scale.compute(y)];
}"""
TWO_FRAMES = "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


class Screen:
    def __init__(self, page, url):
        self.page, self.url = page, url

    def open(self, query, controls=True):
        visit(self.page, f"{self.url}/app?{query}", controls=controls)
        self.settle()
        return self

    def settle(self):
        self.page.wait_for_function("!player.next")
        self.page.evaluate(TWO_FRAMES)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()
        self.settle()

    def scrub(self, step):
        self.page.get_by_role("slider", name="Playhead").fill(str(step))
        self.settle()

    @contextmanager
    def redrawn(self):
        """Waits, on leaving, for a new and finished film."""
        serial = self.page.evaluate("player.film.serial")
        yield
        self.page.wait_for_function("serial => player.film.serial > serial && !player.film.growing", arg=serial)
        self.settle()

    def box(self, label):
        return self.page.get_by_role("textbox", name=re.compile(f"^{re.escape(label)}(, typed)?$")).first

    def type(self, label, text):
        self.box(label).fill(text)
        self.box(label).press("Enter")

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label).first.click()
        self.page.get_by_role("menuitem", name=option, exact=True).click()

    def expect_alert(self, text):
        expect(self.page.get_by_role("alert").filter(has_text=text)).to_be_visible()

    @property
    def step(self):
        return int(self.page.locator("#counter").inner_text().split()[0])

    @property
    def captions(self):
        return self.page.locator(".captions").inner_text()

    @property
    def scoreboard(self):
        return self.page.locator(".board li").all_inner_texts()

    def drawn(self, *labels, pane=0, glyph="Scatter"):
        points = [point for label in labels for point in self.page.evaluate(DRAWN, [pane, label, glyph])]
        return np.array(points, dtype=float).reshape(-1, 2)

    def pixel(self, point, pane=0):
        return self.page.evaluate(PIXEL, [pane, *map(float, point)])

    def colour_at(self, point, pane=0):
        picture = Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")
        return "#{:02x}{:02x}{:02x}".format(*picture.getpixel(tuple(map(round, self.pixel(point, pane)))))


def assert_same_points(drawn, computed):
    """In any order, to float32's precision."""
    computed = np.reshape(computed, (-1, 2)).astype(np.float32)
    assert sorted(map(tuple, drawn.astype(np.float32).tolist())) == sorted(map(tuple, computed.tolist()))
