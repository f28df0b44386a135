"""A document as one HTML file that needs no server or network."""

from collections.abc import Sequence
from typing import NamedTuple

from ..document import Document
from ..form import Box, Mark
from . import html
from .frames import Reel
from .templates import asset, template


class Priced(NamedTuple):
    """A slider, with the answer and the track's mark at each of its stops."""

    box: Box
    documents: Sequence[Document]
    marks: Sequence[Mark]


def text(document: Document, sliders: Sequence[Priced] = (), scenario_file: str = "", workload: str = "") -> str:
    """`workload` names the one that the sliders belong to, where there are several."""
    reel = Reel()
    frames = {each.box.label.name: [reel.frame(at_stop) for at_stop in each.documents] for each in sliders}
    return template("render/file.html.jinja").render(
        document=document,
        sliders=sliders,
        scenario_file=scenario_file,
        workload=workload,
        data={"frames": frames, "pieces": reel.pieces},
        style=html.style() + asset("render/file.css"),
        scripts=[html.vega_script(), html.shared_script() + asset("render/file.js")],
    )
