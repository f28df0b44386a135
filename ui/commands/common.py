"""Printing, for the subcommands."""

import json
import textwrap
from collections.abc import Iterable
from typing import Any

from ..document import Verdict
from ..table import Table, printable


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
