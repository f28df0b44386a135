"""A document's parts as markup, with the style and scripts that the page and the HTML file share."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from .. import palette
from ..document import Part, leaves
from .templates import asset, template


def macros() -> Any:
    return template("render/parts.html.jinja").module


@cache
def form(prefix: str = "") -> Any:
    """`prefix` keeps ids apart where an input has two controls on a page."""
    return template("render/form.html.jinja").make_module({"prefix": prefix})


def parts(found: Sequence[Part], under: str = "") -> str:
    """`under` is the title of the section that they stand in."""
    return str(macros().flow(found, under)) if any(leaves(found)) else ""


def style() -> str:
    colours = f":root {{ --cached: {palette.CACHED}; --loss: {palette.LOSS}; }}"
    return "\n".join([colours, asset("render/document.css"), asset("render/form.css")])


def shared_script() -> str:
    return "\n".join(asset(f"render/{name}.js") for name in ("charts", "frames", "sliders"))


@cache
def vega_script() -> str:
    import vl_convert

    return vl_convert.javascript_bundle()  # type: ignore[call-arg]  # its stub lacks the default
