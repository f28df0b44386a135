"""A workspace as something to send: a card, Markdown, CSV, or one HTML file whose sliders work."""

import math

from ..model import Catalog, InputError, Scenario
from ..model.analysis.effort import affordable, effort
from ..model.analysis.review import Depth
from ..model.scenario.groups import PLAIN
from . import sliders, tracks
from .document import Document
from .form import Slider
from .render import files
from .views import calculator, card
from .views.block_editor import cell_name
from .views.phrases import named
from .views.scope import unpriced
from .workspace import Workspace

_FEWEST_STOPS, _MOST_STOPS = 5, 30
_MOST_BLOCK_SLIDERS = 6
_MILLISECONDS_FOR_A_SLIDER = 1000
_MOST_EFFORT_TO_ADVISE = 15
_ESTIMATES_AT_A_STOP = 40  # for the bill, its chart, its advice and the track


def render(workspace: Workspace, catalog: Catalog, address: str, suffix: str) -> bytes:
    """`suffix` is one of `files.MEDIA_TYPES`."""
    review = workspace.review(catalog, Depth.OUTLOOK if suffix in ("html", "csv") else Depth.RANGE)
    if suffix in files.CARDS:
        return files.render(card.document(review, workspace.view), suffix)
    document = calculator.document(review, workspace.view, workspace.link(address))
    if suffix == "html":
        return _with_sliders(document, workspace, catalog, address, effort(*review.product.results)).encode()
    return files.render(document._replace(details=()) if suffix == "md" else document, suffix)


def _with_sliders(document: Document, workspace: Workspace, catalog: Catalog, address: str, one_effort: float) -> str:
    """`one_effort` is that of one estimate. A slow scenario gets fewer stops, and a very slow one fewer sliders too."""
    # Slow to load, and text does without them.
    from concurrent.futures import ThreadPoolExecutor

    from .render import html, html_file

    most_stops = affordable(_MILLISECONDS_FOR_A_SLIDER, _ESTIMATES_AT_A_STOP * one_effort, _MOST_STOPS, _FEWEST_STOPS)
    is_very_slow = one_effort > _MOST_EFFORT_TO_ADVISE
    depth = Depth.FRAME if is_very_slow else Depth.ADVICE

    def answer_at(name: str, stop: str) -> tuple[Document, str]:
        moved = workspace
        try:
            moved = sliders.moved_to(workspace, name, stop)
            parts = calculator.answer(moved.review(catalog, depth), workspace.view)
        except InputError as error:
            parts = [unpriced(error)]
        return Document(parts, link=moved.link(address)), moved.as_yaml()

    def priced_slider(name: str) -> html_file.PricedSlider:
        stops, here = sliders.slider(workspace.scenario, name)
        stride = math.ceil(len(stops) / most_stops)
        stops = stops[here % stride :: stride]
        box = sliders.box(workspace.scenario, name)._replace(slider=Slider(stops, here // stride))
        marks = tracks.marks(workspace, name, stops, catalog, _MILLISECONDS_FOR_A_SLIDER)
        return html_file.PricedSlider(box, [answer_at(name, stop) for stop in stops], marks)

    with ThreadPoolExecutor(1) as meanwhile:
        meanwhile.submit(html.vega_script)  # it takes over a second, and is cached for `html_file`
        priced = [priced_slider(name) for name in _inputs(workspace.scenario, is_very_slow)]
    workload = workspace.selected_name
    return html_file.text(document, priced, workspace.as_yaml(), workload and named(workload))


def _inputs(scenario: Scenario, plain_only: bool) -> list[str]:
    """The sliders of the largest blocks, of the plain calculator, and of whatever else is set."""
    by_size = sorted(range(len(scenario.blocks)), key=lambda index: -scenario.blocks[index].tokens)
    return [cell_name(index, "tokens") for index in sorted(by_size[:_MOST_BLOCK_SLIDERS])] + [
        name
        for name, field in scenario.fields().items()
        if field.input.slider and scenario.applies(name) and (field.input.group in PLAIN or not plain_only)
        if scenario.is_set(name) or (field.input.group in PLAIN and not field.optional)
    ]
