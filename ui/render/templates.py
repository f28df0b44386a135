"""The templates, style sheets and scripts that stand beside the code."""

from functools import cache
from pathlib import Path

import jinja2

from .. import palette
from ..document import leaves
from ..table import printable

_UI = Path(__file__).parent.parent
_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_UI),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    undefined=jinja2.StrictUndefined,
)
_ENVIRONMENT.globals["palette"] = palette
_ENVIRONMENT.filters |= {"printable": printable, "kind": lambda part: type(part).__name__}
_ENVIRONMENT.tests["numeric_in"] = lambda column, table: table.is_numeric(column)
_ENVIRONMENT.tests["blank"] = lambda part: not any(leaves([part]))


def template(path: str) -> jinja2.Template:
    return _ENVIRONMENT.get_template(path)


@cache
def asset(path: str) -> str:
    return (_UI / path).read_text(encoding="utf-8")
