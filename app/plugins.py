"""A user's own methods and surfaces, from Python files named on the command line."""

import hashlib
import importlib.util
import sys
import traceback
from pathlib import Path
from typing import Any

from optiscope.core import METHODS, Method
from optiscope.core.registry import method_names
from optiscope.surfaces import SURFACES, Problem, SettingError, problem_kinds

loaded: list[Path] = []


def load(file: str | Path) -> None:
    """Run a file, and register each method and surface in it that sets a `key`."""
    path = Path(file).resolve(strict=True)
    if path in loaded:
        return
    # The name is the same in every process, so that the classes can be sent to a worker.
    name = f"optiscope_plugin_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    spec = importlib.util.spec_from_file_location(name, path)
    if not (spec and spec.loader):
        raise SettingError(f"{path.name} is not a Python file.")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    loaded.append(path)
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        raise SettingError(fault(error) or str(error)) from None
    own = [
        kind
        for kind in vars(module).values()
        if isinstance(kind, type) and kind.__module__ == name and vars(kind).get("key")
    ]
    if not any(issubclass(kind, Method | Problem) for kind in own):
        raise SettingError(f"{path.name} defines no subclass of Method or Problem with a key.")
    for kind in own:
        _register(kind, path)


def _register(kind: Any, path: Path) -> None:
    registries: list[tuple[type, Any, Any]] = [(Method, METHODS, method_names()), (Problem, SURFACES, problem_kinds())]
    for base, registry, taken in registries:
        if issubclass(kind, base):
            if kind.key in taken:
                raise SettingError(f"{path.name}: the key “{kind.key}” is taken. Choose another.")
            registry[kind.key] = kind


def fault(error: BaseException) -> str:
    """An error with its line, if it arose in a plugin; otherwise nothing."""
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    told = str(error)
    if isinstance(error, SyntaxError):
        places, told = [*places, (error.filename or "", error.lineno)], error.msg
    for file, line in reversed(places):
        if Path(file) in loaded:
            return f"{Path(file).name}, line {line}: {type(error).__name__}: {told}"
    return ""


def told(error: Exception) -> str:
    """What to tell the user of bad input or a plugin's fault. Any other error is ours, and is raised again."""
    if message := str(error) if isinstance(error, SettingError) else fault(error):
        return message
    raise error
