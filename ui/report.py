"""A workspace as something to send: a card, Markdown, CSV, or one HTML file whose sliders work."""

import math
import time
from collections.abc import Iterator

from ..model import Catalog
from ..model.analysis.review import Depth
from . import sliders
from .document import Document
from .form import Box, Label, Slider
from .render import files
from .views import calculator
from .views.phrases import named
from .workspace import Workspace

_SECONDS_FOR_A_LIVE_FRAME = 0.012
_SECONDS_FOR_ALL_STOPS = 2.5
_FEWEST_STOPS, _MOST_STOPS = 5, 30


def render(workspace: Workspace, catalog: Catalog, address: str, suffix: str) -> bytes:
    """`suffix` is one of `files.MEDIA_TYPES`, or yaml for the scenario file."""
    if suffix == "yaml":
        return workspace.as_yaml().encode()
    view = workspace.view
    found = workspace.review(catalog, Depth.DETAILS if suffix in ("html", "csv") else Depth.RANGE)
    document = calculator.document(found, view.period, view.title, workspace.link(address))
    if suffix == "html":
        return _with_sliders(document, workspace, catalog).encode()
    return files.render(document._replace(details=()) if suffix == "md" else document, suffix)


def frame_depth(workspace: Workspace, catalog: Catalog) -> Depth:
    """The advice follows a slider too, unless it is too slow to keep up."""
    return Depth.ADVICE if _seconds_to_advise(workspace, catalog) < _SECONDS_FOR_A_LIVE_FRAME else Depth.FRAME


def _seconds_to_advise(workspace: Workspace, catalog: Catalog) -> float:
    """On other traffic than the workspace's own, whose results the engine remembers."""
    scenario, start = workspace.scenario, time.thread_time()
    busier = scenario.fields()["tasks_per_day"].nearest(scenario.tasks_per_day * 1.01)
    sliders.with_input(workspace, "tasks_per_day", busier).review(catalog, Depth.ADVICE)
    return max(time.thread_time() - start, 1e-4)


def _with_sliders(document: Document, workspace: Workspace, catalog: Catalog) -> str:
    from .render import html_file  # slow to load, and text does without it

    def frame(moved: Workspace) -> Document:
        return Document(calculator.answer(moved.review(catalog, Depth.ADVICE), moved.view.period))

    scenario, names = workspace.scenario, list(_inputs(workspace))
    affordable = _SECONDS_FOR_ALL_STOPS / len(names) / _seconds_to_advise(workspace, catalog)
    priced = []
    for name in names:
        stops, here = sliders.stops(scenario, name)
        stride = math.ceil(len(stops) / min(max(affordable, _FEWEST_STOPS), _MOST_STOPS))
        stops = stops[here % stride :: stride]
        box = Box(Label.of(scenario.fields()[name]), scenario.shown(name), Slider(stops, here // stride))
        documents = [sliders.document_at(workspace, name, stop, frame) for stop in stops]
        priced.append(
            html_file.Priced(box, documents, [sliders.mark(workspace, name, stop, catalog) for stop in stops])
        )
    workload = workspace.selected_name
    return html_file.text(document, priced, workspace.as_yaml(), workload and named(workload))


def _inputs(workspace: Workspace) -> Iterator[str]:
    scenario = workspace.scenario
    unused = set(sliders.without_effect(scenario))
    yield from (name for name in sliders.MAIN if name not in unused)
    yield from (name for name in ("burst_every", "pause_share") if getattr(scenario, name) and name not in unused)
    if scenario.hit_rate is not None and "hit_rate" not in unused:
        yield "hit_rate"
