"""The `cachecost` command. Each subcommand lives in `ui/commands`, and is imported only when it is named."""

import argparse
import contextlib
import gc
import importlib
import io
import os
import sys
from pathlib import Path
from types import ModuleType
from typing import Any, TextIO

FAILED = 2  # bad input, or output that cannot be written. 1 is kept for a gate that does not pass
INTERRUPTED = 130
PIPE_CLOSED = 141

COMMANDS = {
    "estimate": "Print the bill with and without caching.",
    "advise": "Rank the caching strategies that the model offers.",
    "models": "List the catalog, or rank its models for a scenario.",
    "report": "Write a one-page card, Markdown or CSV.",
    "standalone": "Write the whole calculator as one HTML file that needs no server.",
    "diff": "Tell how much of the second of two requests the cache serves. Exits 1 if it departs from the first.",
    "check": "Print the bill before and after a change as Markdown. Exits 1 past a limit.",
    "audit": "Price real usage, find where it leaks, and replay it on other TTLs.",
}


def program() -> int:
    """`main` as a process of its own. These settings take up to a fifth off a command's time."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads start slowly, and no matrix here needs them
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # Arrow's own keeps what NumPy could use next
    if COMMANDS.keys() & sys.argv:  # unlike the server, a command ends before its garbage matters
        gc.set_threshold(100_000)
    status = main()
    gc.freeze()  # or the exit would search every object for cycles
    return status


def main(arguments: list[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows would write a redirected one in its code page
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        try:
            return _run(sys.argv[1:] if arguments is None else arguments)
        finally:
            print(end="", flush=True)  # a full disk shows only now
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        _discard(sys.stdout)
        return PIPE_CLOSED
    except OSError as error:
        _discard(sys.stdout)
        return _fail(f"{error.filename or 'the output cannot be written'}: {error.strerror}.")


def _run(arguments: list[str]) -> int:
    # Imported here, where Ctrl-C is caught: loading them is most of a short command's time.
    from cachecost.model import InputError
    from cachecost.model.catalog.files import CATALOG_VARIABLE
    from cachecost.model.display import printable

    options = _parser(arguments).parse_args(arguments)
    if own_files := [*options.catalog, *getattr(options, "more_catalogs", [])]:
        os.environ[CATALOG_VARIABLE] = os.pathsep.join([os.environ.get(CATALOG_VARIABLE, ""), *own_files])
    try:
        status: int = _command(options.command or "serve").run(options)
    except InputError as error:
        return _fail(printable(str(error)))
    return status


def _fail(message: str) -> int:
    try:
        print(f"cachecost: {message}", file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)
    return FAILED


def _discard(stream: TextIO) -> None:
    """Python would try to write what is left once more on its way out, and change the exit status."""
    with contextlib.suppress(io.UnsupportedOperation):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


class _Version(argparse.Action):
    """Looks the version up only when asked, since that is slow."""

    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        import tomllib
        from importlib.metadata import version

        checkout = Path(__file__).with_name("pyproject.toml")
        number = (
            tomllib.loads(checkout.read_text())["project"]["version"] if checkout.exists() else version("cachecost")
        )
        print(f"cachecost {number}")
        parser.exit()


def _command(name: str) -> ModuleType:
    return importlib.import_module(f"cachecost.ui.commands.{name}")


def _parser(arguments: list[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="cachecost",
        description="What LLM prompt caching costs, where it breaks even and what to change. Alone, it serves the app.",
    )
    catalog_help = "a YAML file of your own models or contract prices"
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version and exit")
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
    sys.exit(program())
