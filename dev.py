"""Set up a checkout in `.venv` and use it, with nothing but Python and pip.

python dev.py serve [OPTIONS]    install, then run the app
python dev.py check [OPTIONS]    install, then run ruff, mypy and pytest
python dev.py bench [OPTIONS]    install, then run the benchmarks
python dev.py pictures           install, then redraw the pictures in the docs
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
TASKS = {  # the extras to install, and the modules to run; the last gets the options
    "serve": ("", ["optiscope.app.cli serve"]),
    "check": ("[test]", ["ruff check", "ruff format --check", "mypy", "pytest -n 2 --dist worksteal"]),
    "bench": ("[bench]", ["benchmarks"]),
    "pictures": ("[bench]", ["docs.pictures"]),
}


def call(*command: str | Path, folder: Path = ROOT) -> None:
    if code := subprocess.call(command, cwd=folder):
        sys.exit(code)


def install(extras: str) -> None:
    """Does nothing if it is already done, so that the app starts without a network."""
    stamp, wanted = VENV / f"installed{extras}", (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    if not PYTHON.exists():
        venv.create(VENV, with_pip=True)
    print("Installing into .venv …", flush=True)
    call(PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".{extras}")
    stamp.write_bytes(wanted)


def get_chromium() -> None:
    if shutil.which("chromium") or shutil.which("chromium-browser"):
        return
    if Path("/etc/debian_version").exists() and os.geteuid() == 0:
        call("apt-get", "update", "-qq")
        call("apt-get", "install", "-qq", "--yes", "chromium", "fonts-dejavu-core")
    else:
        call(PYTHON, "-m", "playwright", "install", "chromium")


def main(task: str = "", *options: str) -> None:
    if task not in TASKS:
        sys.exit(__doc__)
    extras, modules = TASKS[task]
    install(extras)
    if extras:
        get_chromium()
    folder = Path.cwd() if task == "serve" else ROOT  # the paths in its options are the user's
    for module in modules:
        call(PYTHON, "-m", *module.split(), *(options if module == modules[-1] else ()), folder=folder)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
