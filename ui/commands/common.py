"""Reading, printing and writing, for the subcommands."""

import json
import os
import sys
import textwrap
from argparse import Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ...model import InputError
from ...model.catalog.files import read_start
from ..document import Verdict
from ..sources import CATALOG_VARIABLE
from ..table import Table, printable

STANDARD_INPUT = "-"
# The options, of any command, that name what it reads.
_INPUT_OPTIONS = ("scenario", "baseline", "against", "request", "baseline_request", "first", "second", "paths")


def read_input(options: Namespace, name: str, limit: int) -> tuple[str, bytes]:
    """What to call a file or standard input in a message, and its bytes up to one past the limit."""
    if name != STANDARD_INPUT:
        return name, read_start(Path(name), limit)
    if list(_inputs(options)).count(STANDARD_INPUT) > 1:
        raise InputError("standard input", "can stand for only one of a command's inputs.")
    if sys.stdin is None:
        raise InputError("standard input", "is closed.")
    return "standard input", sys.stdin.buffer.read(limit + 1)


def check_output(options: Namespace) -> None:
    """Refuses an `-o` that is one of the command's own inputs, under any name."""
    output = Path(options.output)
    if any(_is_read_from(name, output) for name in _inputs(options)):
        raise InputError(str(output), "is one of this command's inputs. Write to another file.")


def write_output(options: Namespace, data: bytes) -> None:
    check_output(options)
    try:
        Path(options.output).write_bytes(data)
    except OSError as error:
        raise InputError(options.output, f"cannot be written: {error.strerror}.") from None


def _inputs(options: Namespace) -> Iterator[str]:
    for option in _INPUT_OPTIONS:
        given = getattr(options, option, None) or []
        yield from [given] if isinstance(given, str) else given
    yield from filter(None, os.environ.get(CATALOG_VARIABLE, "").split(os.pathsep))


def _is_read_from(name: str, output: Path) -> bool:
    try:
        if name == STANDARD_INPUT:
            return os.path.samestat(os.fstat(0), output.stat())
        if Path(name).is_dir():  # of the kinds of file that are written, only a CSV is also read as a log
            is_inside = output.resolve(strict=True).is_relative_to(Path(name).resolve())
            return is_inside and output.resolve().suffix.lower() == ".csv"
        return output.samefile(name)
    except OSError:  # a new file, or a link in place of a scenario
        return False


def print_json(value: dict[str, Any]) -> None:
    print(json.dumps(_tidy(value), indent=2, default=str))


def _tidy(value: Any) -> Any:
    """Named tuples as objects, and floats without their last digits of rounding noise."""
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: _tidy(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_tidy(item) for item in value]
    return float(f"{value:.13g}") if isinstance(value, float) else value


def print_parts(*parts: Verdict | Table | str | Iterable[tuple[str, str]]) -> None:
    print("\n\n".join(filter(None, map(_text, parts))))


def _text(part: Verdict | Table | str | Iterable[tuple[str, str]]) -> str:
    if isinstance(part, Verdict):
        return f"{printable(part.headline)}\n{_wrapped(part.detail)}".rstrip()
    if isinstance(part, Table):
        return part.text() if part.rows else ""
    if isinstance(part, str):
        return _wrapped(part)
    return "\n".join(_wrapped(f"{name + ':':<9}{text}", " " * 9) for name, text in part)


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(printable(text), 100, subsequent_indent=indent, break_on_hyphens=False)
