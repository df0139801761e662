import subprocess
import sys
from types import SimpleNamespace

import pytest

from benchmarks.rig import ROOT
from optiscope.app.cli import parser, serve
from optiscope.app.hosting import hosting

EXAMPLE = ROOT / "docs/my_method.py"


@pytest.fixture
def arguments(monkeypatch):
    """What would be passed to `panel serve`, on a made-up network. Nothing is started."""
    adapters = {"docker0": "198.51.100.1", "lo": "127.0.0.1", "wlan0": "192.0.2.7"}
    monkeypatch.setattr(serve.psutil, "net_if_stats", lambda: dict.fromkeys(adapters, SimpleNamespace(isup=True)))
    listed = {
        name: [SimpleNamespace(family=serve.socket.AF_INET, address=address)] for name, address in adapters.items()
    }
    monkeypatch.setattr(serve.psutil, "net_if_addrs", lambda: listed)
    monkeypatch.setattr(hosting, "addresses", [])
    return lambda *words: serve.panel_arguments(parser().parse_args(["serve", *words]))


def test_it_serves_on_loopback_unless_opened_to_a_class(arguments):
    assert "--address=127.0.0.1" in arguments()
    assert not hosting.addresses
    assert {"--address=0.0.0.0", "--allow-websocket-origin=192.0.2.7:5006"} <= set(arguments("--classroom"))
    assert hosting.addresses[0] == "http://192.0.2.7:5006/app"


def optiscope(*words):
    """In a process of its own, since a plugin stays registered."""
    return subprocess.run([sys.executable, "-m", "optiscope.app.cli", *map(str, words)], capture_output=True, text=True)


def test_the_docs_plugin_is_short_and_works():
    assert len(EXAMPLE.read_text().splitlines()) < 30
    assert (
        "the lowest minimum found"
        in optiscope("run", "climber", "reach=2", "--surface=ripples", "--steps=5000", "--plugin", EXAMPLE).stdout
    )


@pytest.mark.parametrize(
    ("right", "wrong", "told"),
    [
        ("lower = values <", "lower = value <", "mine.py, line 19: NameError"),
        ("import numpy as np", "import numpy as", "mine.py, line 1: SyntaxError"),
        ('"climber"', '"pso"', "the key “pso” is taken"),
        ("x = start[:, None]", "x = start", "begin must return a Step whose positions have the shape"),
    ],
)
def test_a_plugins_error_is_shown_with_its_line(tmp_path, right, wrong, told):
    (tmp_path / "mine.py").write_text(EXAMPLE.read_text().replace(right, wrong))
    done = optiscope("run", "climber", "--plugin", tmp_path / "mine.py")
    assert done.returncode == 2
    assert told in done.stderr
