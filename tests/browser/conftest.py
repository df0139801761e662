from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from benchmarks import rig
from tests.browser.screen import Screen

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    with rig.chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server():
    with rig.serve(app="app") as server:
        yield server


@pytest.fixture
def watched(browser):
    """Makes a screen that fails the test on a console error, a server error or a request to another host."""

    @contextmanager
    def watch(server, **options):
        page, faults, logged = rig.new_page(browser, **options), [], len(server.log.read_text())
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error.stack))
        own = (server.url, "data:", "blob:")
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        try:
            yield Screen(page, server.url)
        finally:
            page.close()
        assert not faults
        log = server.log.read_text()[logged:]
        assert not any(word in log for word in ("Traceback", "Error", "Warning")), log

    return watch


@pytest.fixture
def screen(watched, server):
    with watched(server) as screen:
        yield screen
