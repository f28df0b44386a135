"""The templates, style sheets and scripts that stand beside the code."""

from functools import cache
from pathlib import Path
from typing import Any

import jinja2
import msgspec

from ...model.display import printable
from .. import palette
from ..document import Beside, Code, Controls, Note, Part, Stack, Verdict, is_blank
from ..form import FILE_NAMES
from ..table import Table
from .chart_style import styled


def to_json(value: Any) -> str:
    """NumPy's numbers and our figures go as plain ones, and what is not a number as null."""
    return msgspec.json.encode(value, enc_hook=lambda odd: odd.item() if hasattr(odd, "item") else str(odd)).decode()


def part_name(part: Part) -> str:
    """Pairs a drawn part with its like in the next answer."""
    match part:
        case Beside() | Stack():
            said = "".join(map(part_name, part.parts[:1]))
        case Verdict():
            said = part.label
        case Table():
            said = part.title
        case Controls():
            said = part.name
        case Note() | Code():
            said = part.text[:20]
        case _:
            said = ""
    return type(part).__name__ + "".join(filter(str.isalpha, said))


def _without_controls(value: object) -> object:
    """Markup is left alone, so `| e` keeps a value exact that the page sends back or copies."""
    if not isinstance(value, str) or hasattr(value, "__html__") or value.isprintable():
        return value
    return "\n".join(map(printable, value.split("\n")))


_UI = Path(__file__).parent.parent
_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_UI),
    autoescape=True,
    finalize=_without_controls,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    undefined=jinja2.StrictUndefined,
)
_ENVIRONMENT.policies |= {"json.dumps_function": to_json, "json.dumps_kwargs": {}}
_ENVIRONMENT.globals |= {"palette": palette, "file_names": FILE_NAMES}
_ENVIRONMENT.filters |= {"printable": printable, "styled": styled, "part_name": part_name}
_ENVIRONMENT.filters["kind"] = lambda part: type(part).__name__
_ENVIRONMENT.tests["numeric_in"] = lambda column, table: table.is_numeric(column)
_ENVIRONMENT.tests["blank"] = is_blank


def keep_compiled_in(folder: Path) -> None:
    _ENVIRONMENT.bytecode_cache = jinja2.FileSystemBytecodeCache(str(folder))


def template(path: str) -> jinja2.Template:
    return _ENVIRONMENT.get_template(path)


@cache
def asset(path: str) -> str:
    return (_UI / path).read_text(encoding="utf-8")
