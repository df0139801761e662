"""A seeded random walk through the app, ten minutes of looped playback, and every limit under a cap on memory."""

import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from playwright.sync_api import Page, TimeoutError

from benchmarks import rig
from benchmarks.report import Row, duration

ACTIONS, LOOP_MINUTES = 500, 10
MEMORY_CAP, TIME_CAP = 2_000_000_000, 5
# Everything on the stage: each pane's marks that are not hidden by default, and the words.
PICTURE = """() => JSON.stringify([
  player.panes.map(({ spec, layers }) => [spec.box, layers.map(({ mark, renderer }) =>
    mark.shape === "dots" || mark.shape === "text"
      ? [mark.label, [...renderer.data_source.data.x], [...renderer.data_source.data.y]] : mark.label)]),
  ...[".captions", "#counter"].map((part) => player.controls.part(part).textContent),
  player.controls.board.textContent,
])"""
OVER_THE_LIMITS = [
    "run pso size=4097",
    "run pso --steps=5001",
    "run pso size=4096 --steps=5000",
    "run gd gd gd gd gd gd gd",
    "run gd --surface=sphere --set=dim=201",
    "run gd --surface=9^9^9^9",
    f"run gd --surface={'(' * 500}x{')' * 500}",
    f"run gd --surface={'x+' * 5000}x",
    "run gd --surface=counter --set=hidden=99999,99999",
    "run pso size=4096 --surface=counter --set=hidden=280",
    "run grid per_axis=1000 --surface=counter",
    "run newton --surface=counter",
    "compare pso --seeds=1001",
    "compare gd --starts=513",
    "compare pso size=4096 --sweep=inertia --sweep=social --count=64 --seeds=200",
]


def _actions(page: Page, rng: random.Random) -> list[Callable[[], object]]:
    def any_of(locator: Any) -> Any:
        return locator.nth(rng.randrange(locator.count() or 1))

    def press(*names: str) -> Callable[[], object]:
        return lambda: any_of(page.get_by_role("button", name=rng.choice(names), exact=True)).click()

    def choose() -> None:
        any_of(page.locator("#sidebar").get_by_role("combobox")).click()
        page.get_by_role("menuitem").first.wait_for()
        any_of(page.get_by_role("menuitem")).click()

    def reset_during_a_study() -> None:
        for name in ("Studies", rng.choice(["Many seeds", "Many starts", "Sweep"]), "Studies", "Reset"):
            press(name)()

    return [
        lambda: any_of(page.locator("nav button")).click(),
        *[choose] * 4,
        *[
            lambda: any_of(page.locator("#sidebar").get_by_role("slider")).press(
                rng.choice(["Home", "End", "ArrowLeft"])
            )
        ]
        * 4,
        *[press("Play", "Play", "Pause", "Reset", "Step back", "Step forward")] * 4,
        *[press("New seed", "Add contender", "Remove", "More settings", "Fewer settings", "More surface settings")] * 2,
        lambda: any_of(page.get_by_role("checkbox")).click(),
        lambda: page.get_by_role("slider", name="Playhead").press(rng.choice(["End", "PageUp"])),
        lambda: page.mouse.click(rng.randrange(350, 950), rng.randrange(120, 480)),
        lambda: page.keyboard.press(rng.choice("dpt")),
        lambda: rng.random() < 0.3 and reset_during_a_study(),
    ]


def walk(page: Page, url: str, seed: int, count: int) -> bool:
    """Whether the picture after `count` hurried actions is that of its link loaded afresh."""
    rng, done = random.Random(seed), 0
    rig.visit(page, f"{url}/app?scene=race")
    actions = _actions(page, rng)
    page.set_default_timeout(600)
    while done < count:
        with suppress(TimeoutError):  # that control is not on the screen just now
            rng.choice(actions)()
            done += 1
            continue
        page.keyboard.press("Escape")
        page.evaluate("document.querySelector('#study').hidden || document.querySelector('#studies').click()")
    page.set_default_timeout(120_000)
    page.get_by_role("button", name="New seed").wait_for()
    seed_box = page.locator("#sidebar").get_by_role("textbox", name="Seed", exact=True)
    seed_box.fill("424242")
    seed_box.press("Enter")  # its film comes after all that is still under way
    pictures = []
    for _ in range(2):
        page.wait_for_function(
            "window.player?.film.link.includes('seed=424242') && !player.next && !player.film.growing"
        )
        page.evaluate("player.recue({ slow: false }); player.seek(player.moment.step)")
        page.wait_for_function("player.holds(player.film, player.moment.step)")
        page.wait_for_timeout(1000)
        pictures.append(page.evaluate(PICTURE))
        page.reload()
    return pictures[0] == pictures[1]


def _tab_size(page: Page) -> tuple[float, int]:
    """The megabytes of JavaScript heap, and the DOM nodes, after a collection."""
    tools = page.context.new_cdp_session(page)
    tools.send("HeapProfiler.collectGarbage")
    return tools.send("Runtime.getHeapUsage")["usedSize"] / 1e6, tools.send("Memory.getDOMCounters")["nodes"]


def _refusal(line: str) -> float:
    """The seconds that it takes to be refused; ∞ if it is not."""
    import resource

    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))

    began = time.perf_counter()
    with suppress(subprocess.TimeoutExpired):
        done = subprocess.run(
            [sys.executable, "-m", "optiscope.app.cli", *line.split()],
            capture_output=True,
            timeout=TIME_CAP,
            preexec_fn=cap,
        )
        if done.returncode == 2:
            return time.perf_counter() - began
    return float("inf")


def rows() -> Iterator[Row]:
    slowest = max(map(_refusal, OVER_THE_LIMITS))
    yield Row(
        f"{len(OVER_THE_LIMITS)} commands past a limit, in 2 GB",
        f"slowest refusal {duration(slowest)}",
        "",
        "",
        f"< {TIME_CAP} s",
        slowest < TIME_CAP,
    )
    with rig.chromium() as browser, rig.serve() as server:
        page, faults = rig.new_page(browser), []
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        same = walk(page, server.url, seed=1, count=ACTIONS)
        faults += server.log.read_text().split("Traceback")[1:]
        print(*faults, sep="\n", end="", file=sys.stderr)
        outcome = f"{len(faults)} errors; {'the same as' if same else 'not'} a fresh load"
        yield Row(f"A random walk of {ACTIONS} actions", outcome, "", "", "no error, the same", same and not faults)

        rig.visit(page, f"{server.url}/app?scene=pso-bug&loop=on&follow=on&speed=15&play=on")
        page.wait_for_timeout(60_000)
        heap, nodes = _tab_size(page)
        page.wait_for_timeout(LOOP_MINUTES * 60_000)
        later_heap, later_nodes = _tab_size(page)
        sizes = f"heap {heap:.1f} → {later_heap:.1f} MB; nodes {nodes} → {later_nodes}"
        yield Row(
            f"{LOOP_MINUTES} minutes of looped playback",
            sizes,
            "",
            "",
            "under 5% growth",
            later_heap < 1.05 * heap and later_nodes < 1.05 * nodes,
        )
