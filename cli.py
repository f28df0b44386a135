"""The `cachecost` command. Each subcommand lives in `ui/commands`, and is imported only when it is named."""

import argparse
import importlib
import io
import os
import sys
from types import ModuleType

from cachecost.model import InputError
from cachecost.ui.sources import CATALOG_VARIABLE
from cachecost.ui.table import printable

COMMANDS = {
    "estimate": "Print the bill with and without caching.",
    "advise": "Rank the caching strategies that the model offers.",
    "report": "Write a one-page card, Markdown or CSV.",
    "diff": "Find where the second of two request bodies stops matching the first. Exits 1 if it does.",
    "audit": "Price real usage, find where it leaks, and replay it on other TTLs.",
}


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    options = _parser(arguments).parse_args(arguments)
    if own_files := [*options.catalog, *getattr(options, "more_catalogs", [])]:
        os.environ[CATALOG_VARIABLE] = os.pathsep.join([os.environ.get(CATALOG_VARIABLE, ""), *own_files])
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        status: int = _command(options.command or "serve").run(options)
        sys.stdout.flush()
    except InputError as error:
        print(f"cachecost: {printable(str(error))}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return status


def _command(name: str) -> ModuleType:
    return importlib.import_module(f"cachecost.ui.commands.{name}")


def _parser(arguments: list[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="cachecost",
        description="What LLM prompt caching costs, where it breaks even and what to change. Alone, it serves the app.",
    )
    catalog_help = "a YAML file of your own models or contract prices"
    _command("serve").add_arguments(parser)
    parser.add_argument("--catalog", action="append", default=[], metavar="FILE", help=catalog_help)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name in arguments:
            command.add_argument(
                "--catalog", dest="more_catalogs", action="append", default=[], metavar="FILE", help=catalog_help
            )
            _command(name).add_arguments(command)
    return parser


if __name__ == "__main__":
    sys.exit(main())
