"""A slider's stops, and what is true at each of them. The page and the HTML file share them."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

from ..model import Catalog, InputError, Scenario
from ..model.analysis.strategy.advice import recommend_on
from ..model.scenario.inputs import Field
from ..model.scenario.ranges import Range
from ..model.scenario.scenario import SHORT_PROMPT
from ..model.scenario.units import DURATION, HOUR, SHARE, rounded
from .document import Document, Verdict
from .form import Mark, Outcome
from .views.advice import describe
from .views.phrases import sentence_case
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
    "tenants": (1, 1e6),
    "tenant_tokens": (100, 1e6),
    "peak_ratio": (1, 10),
    "active_hours": (1, 24),
}
_FRACTIONAL = ("calls_per_task", "peak_ratio")


MAIN = (
    *("prefix_tokens", "volatile_tokens", "history_tokens", "output_tokens"),
    *("tasks_per_day", "calls_per_task", "tenants", "tenant_tokens"),
)
_NEED_CACHING = (
    *("ttl", "lifetime", "miss_rate", "hit_rate", "cache_history", "history_ttl"),
    *("keepalive_pings", "padding_tokens", "stagger"),
)
_NEED_SEVERAL_CALLS = (
    *("history_tokens", "calls_spread", "call_gap", "pause_share", "pause_median", "pause_spread"),
    *("compact_at", "summary_tokens"),
)


NAMES = tuple(
    name for name, field in Scenario.fields().items() if name in _ENDS or field.input.unit in (DURATION, SHARE)
)


def without_effect(scenario: Scenario) -> Iterator[str]:
    if scenario.blocks:
        yield from SHORT_PROMPT
    if scenario.caching == "off":
        yield from _NEED_CACHING
    if scenario.calls_per_task <= 1:
        yield from _NEED_SEVERAL_CALLS
    if scenario.tenants == 1:
        yield from ("tenant_skew", "tenant_activity")
    if not scenario.burst_every:
        yield "burst_length"


def stops(scenario: Scenario, name: str) -> tuple[tuple[str, ...], int]:
    """In order, as a box shows them, and the position of the scenario's own."""
    field, value = scenario.fields()[name], getattr(scenario, name)
    usual = _usual_stops(name)
    if found := dict(scenario.ranges).get(name):
        # A moved range is rounded, so its middle is only near a stop. It takes that stop's place.
        kept = {stop: text for stop, text in usual.items() if _moved(found, stop, field)}
        usual = {stop: text for stop, text in kept.items() if not math.isclose(stop, value, rel_tol=0.02)}
    values = sorted({*usual, value})
    return tuple(usual.get(stop) or field.show(stop) for stop in values), values.index(value)


@cache
def _usual_stops(name: str) -> dict[float, str]:
    field = Scenario.fields()[name]
    return {value: field.show(value) for value in _scale(field) if field.input.low <= value <= field.input.high}


def _scale(field: Field) -> Sequence[float]:
    if field.input.unit is DURATION:
        return _DURATIONS
    if field.input.unit is SHARE:
        return [*(step / 50 for step in range(45)), *(step / 100 for step in range(90, 101))]
    if field.name == "active_hours":
        return range(1, 25)
    low, high = (round(math.log10(end)) for end in _ENDS[field.name])
    values = (rounded(step * 10**power) for power in range(low, high) for step in _DECADE)
    return [0, *(value for value in values if value % 1 == 0 or field.name in _FRACTIONAL), 10**high]


def value_at(scenario: Scenario, name: str, stop: str) -> str:
    """What an input becomes when its slider is moved to a stop. A range goes along, and keeps its width."""
    field, found = scenario.fields()[name], dict(scenario.ranges).get(name)
    if not found:
        return stop
    middle = field.clean(stop)
    moved = found if middle == found.middle else _moved(found, middle, field)
    return field.write(moved) if moved else stop


def _moved(found: Range, middle: float, field: Field) -> Range | None:
    """None where it would not fit."""
    if middle <= 0 or (found.is_share and middle >= 1):
        return None

    def along(end: float) -> float:
        if not found.is_share:
            return rounded(end * middle / found.middle, 3)
        odds = end / (1 - end) * middle / (1 - middle) * (1 - found.middle) / found.middle
        return round(odds / (1 + odds), 3)

    low, high = along(found.low), along(found.high)
    if low < field.input.low or high > field.input.high or not field.nearest(low) or (found.is_share and high >= 1):
        return None
    return found._replace(low=field.nearest(low), high=field.nearest(high))


def with_input(workspace: Workspace, name: str, value: Any) -> Workspace:
    if name in Scenario.fields():
        return workspace.with_scenario(workspace.scenario.replace(**{name: value}))
    return workspace._replace(view=workspace.view.replace(**{name: value}))


def _at(workspace: Workspace, name: str, stop: str) -> Workspace:
    return with_input(workspace, name, value_at(workspace.scenario, name, stop))


def document_at(workspace: Workspace, name: str, stop: str, view: Callable[[Workspace], Document]) -> Document:
    try:
        return view(_at(workspace, name, stop))
    except InputError as error:
        return Document([unpriced(error)])


def unpriced(error: InputError) -> Verdict:
    field = Scenario.fields().get(error.field)
    name = field.input.label if field else sentence_case(error.field.replace("_", " "))
    return Verdict("This cannot be priced.", f"{name}: {error.problem}", is_loss=True)


def mark(workspace: Workspace, name: str, stop: str, catalog: Catalog) -> Mark:
    """For the selected workload."""
    try:
        scenario = _at(workspace, name, stop).scenario
        advice = recommend_on(scenario, catalog[scenario.model])
    except InputError:
        return Mark(Outcome.UNPRICED)
    saving = advice.current.result.per_task.saving
    outcome = Outcome.PAYS if saving > 0 else Outcome.LOSES if saving < 0 else Outcome.EVEN
    # A sweep settles whether to ping or pad, but not how much.
    return Mark(
        outcome,
        re.sub(r"up to \d+ keep-alive pings?", "keep-alive pings", describe(advice.recommended)),
        advice.recommended.name,
    )
