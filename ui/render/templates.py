"""The templates, style sheets and scripts that stand beside the code."""

from collections.abc import Callable, Hashable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import jinja2
import msgspec

from ..document import Code, Leaf, Note, Verdict, is_blank
from ..table import Table, printable
from .chart_style import styled


def to_json(value: Any) -> str:
    """NumPy's numbers and our figures go as plain ones, and what is not a number as null."""
    return msgspec.json.encode(value, enc_hook=lambda odd: odd.item() if hasattr(odd, "item") else str(odd)).decode()


def part_name(leaf: Leaf) -> str:
    """Pairs a drawn part with its like in a frame."""
    match leaf:
        case Verdict():
            said = leaf.label
        case Table():
            said = leaf.title
        case Note() | Code():
            said = leaf.text[:20]
        case _:
            said = ""
    return type(leaf).__name__ + "".join(filter(str.isalpha, said))


@lru_cache(maxsize=256)
def _remembered(macro: Callable[[Hashable], str], part: Hashable) -> str:
    """From one run to the next, all sliders but one are drawn just as they were."""
    return macro(part)


_UI = Path(__file__).parent.parent
_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_UI),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    undefined=jinja2.StrictUndefined,
)
_ENVIRONMENT.policies |= {"json.dumps_function": to_json, "json.dumps_kwargs": {}}
_ENVIRONMENT.globals["remembered"] = _remembered
_ENVIRONMENT.filters |= {"printable": printable, "styled": styled, "part_name": part_name}
_ENVIRONMENT.filters["kind"] = lambda part: type(part).__name__
_ENVIRONMENT.tests["numeric_in"] = lambda column, table: table.is_numeric(column)
_ENVIRONMENT.tests["blank"] = is_blank


def template(path: str) -> jinja2.Template:
    return _ENVIRONMENT.get_template(path)


@cache
def asset(path: str) -> str:
    return (_UI / path).read_text(encoding="utf-8")
