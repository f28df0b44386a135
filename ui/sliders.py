"""A slider's stops, and what is true at each of them. The page and the HTML file share them."""

import math
from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from functools import cache
from typing import Any, NamedTuple

from ..model import Catalog, InputError, Scenario, advise
from ..model.scenario.inputs import Field
from ..model.scenario.units import DURATION, HOUR, SHARE, rounded
from .document import Document, Verdict
from .views import advice_text
from .workspace import Workspace

_DECADE = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
_DURATIONS = [
    *(0, 1, 2, 3, 5, 7, 10, 15, 20, 30, 45),
    *(60 * m for m in (1, 1.5, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 45)),
    *(HOUR * h for h in (1, 1.5, 2, 3, 4, 6, 8, 12, 24)),
]
# A slider spans the values that people use. The box beside it takes any value that is allowed.
_ENDS = {
    "prefix_tokens": (100, 1e6),
    "volatile_tokens": (10, 1e5),
    "output_tokens": (10, 1e5),
    "history_tokens": (10, 1e5),
    "calls_per_task": (1, 1000),
    "tasks_per_day": (1, 1e7),
    "prefixes": (1, 1e6),
    "fan_out": (1, 1000),
}


class Outcome(StrEnum):
    PAYS = "pays"
    LOSES = "loses"
    EVEN = "even"
    UNPRICED = "unpriced"


class Mark(NamedTuple):
    """What a track shows at one stop."""

    outcome: Outcome
    advice: str = ""


def stops(name: str, value: float) -> dict[str, float]:
    """In order, by the text that a box shows for each. `value` is always among them."""
    found = _usual_stops(name) | {Scenario.fields()[name].show(value): value}
    return dict(sorted(found.items(), key=lambda stop: stop[1]))


@cache
def _usual_stops(name: str) -> dict[str, float]:
    field = Scenario.fields()[name]
    return {field.show(value): value for value in _scale(field) if field.input.low <= value <= field.input.high}


def _scale(field: Field) -> Sequence[float]:
    if field.input.unit is DURATION:
        return _DURATIONS
    if field.input.unit is SHARE:
        return [step / 100 for step in range(101)]
    if field.name == "active_hours":
        return range(1, 25)
    low, high = _ENDS[field.name]
    values = (
        rounded(step * 10**power)
        for power in range(round(math.log10(low)), round(math.log10(high)))
        for step in _DECADE
    )
    return [0, *(value for value in values if value % 1 == 0), high]


def with_input(workspace: Workspace, name: str, value: Any) -> Workspace:
    if name in Scenario.fields():
        return workspace._replace(scenario=workspace.scenario.replace(**{name: value}))
    return workspace._replace(view=workspace.view.replace(**{name: value}))


def document_at(workspace: Workspace, name: str, stop: str, view: Callable[[Workspace], Document]) -> Document:
    try:
        return view(with_input(workspace, name, stop))
    except InputError as error:
        return Document([unpriced(error)])


def unpriced(error: InputError) -> Verdict:
    field = Scenario.fields().get(error.field)
    return Verdict(
        "This cannot be priced.", f"{field.input.label if field else error.field}: {error.problem}", is_loss=True
    )


def marks(workspace: Workspace, name: str, values: Sequence[float], catalog: Catalog) -> Iterator[Mark]:
    for value in values:
        try:
            advice = advise(workspace.scenario.replace(**{name: value}), catalog)
        except InputError:
            yield Mark(Outcome.UNPRICED)
            continue
        saving = advice.current.result.per_day.saving
        outcome = Outcome.PAYS if saving > 0 else Outcome.LOSES if saving < 0 else Outcome.EVEN
        yield Mark(outcome, advice_text.describe(advice.winner))
