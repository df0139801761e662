"""The `optiscope` command. Each subcommand imports what it needs only when it runs, so that `--help` is instant."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="optiscope", description="See how optimisers work.")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    serve = commands.add_parser(
        "serve", help="run the app", description="Run the app, on this machine only by default."
    )
    serve.add_argument("--port", type=int, default=5006, help="default: %(default)s")
    serve.add_argument("--show", action="store_true", help="open it in a browser")
    return top


def main(arguments: Sequence[str] | None = None) -> int:
    options = parser().parse_args(arguments)
    try:
        import_module(f"optiscope.app.cli.{options.command}").main(options)
    except (ValueError, OSError) as error:
        print(f"optiscope {options.command}: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
