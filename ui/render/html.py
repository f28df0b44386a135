"""A document as markup: its parts for the page, or all of it as one file that needs no server or network."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from .. import palette
from ..document import Document, Part, leaves
from .templates import asset, template


def macros() -> Any:
    return template("render/parts.html.jinja").module


def parts(found: Sequence[Part], under: str = "") -> str:
    """`under` is the title of the section that they stand in."""
    return str(macros().flow(found, under)) if any(leaves(found)) else ""


def style() -> str:
    return f":root {{ --cached: {palette.CACHED}; --loss: {palette.LOSS}; }}\n{asset('render/document.css')}"


@cache
def vega_script() -> str:
    import vl_convert

    return vl_convert.javascript_bundle()  # type: ignore[call-arg]  # its stub lacks the default


def file(document: Document) -> str:
    scripts = [vega_script(), asset("render/charts.js") + "drawCharts(document);"]
    return template("render/file.html.jinja").render(document=document, style=style(), scripts=scripts)
