"""`optiscope serve`: `panel serve` on the installed app, with safe defaults."""

import sys
from argparse import Namespace
from pathlib import Path

from panel.command import main as panel

APP = Path(__file__).parents[1]


def main(options: Namespace) -> None:
    hosts = [f"{host}:{options.port}" for host in ("localhost", "127.0.0.1")]
    arguments = ["--address", "127.0.0.1", "--port", str(options.port), *["--show"] * options.show]
    sys.argv = ["panel", "serve", str(APP), *arguments, *(f"--allow-websocket-origin={host}" for host in hosts)]
    panel()
