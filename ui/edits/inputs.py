"""Edits that set one input."""

import math
import re
from contextlib import suppress

from ...model import InputError, Scenario, estimate
from ...model.analysis.models.token_scale import Ratio, read_ratios, with_ratio
from ...model.scenario.additions import is_added
from ...model.scenario.groups import ADDITIONS
from ...model.scenario.inputs import Field
from ...model.scenario.ranges import range_ends
from ...model.scenario.units import SHARE
from .. import sliders
from .state import Edit, Event, PageState

_TYPICAL_HIT_RATE = 0.9
_SAME_BILL = 1e-4  # as a share of it
_BARE_NUMBER = re.compile(r"\d+\.?\d*|\.\d+")


def set_input(state: PageState, event: Event) -> PageState:
    value = as_meant(event.value, Scenario.fields().get(event.name))
    return _keeping_on_show(state, event.name).with_workspace(state.workspace.with_input(event.name, value))


def _keeping_on_show(state: PageState, name: str) -> PageState:
    """An addition must not vanish under the hand that moves its last input back to the default."""
    field = Scenario.fields().get(name)
    is_at_risk = field and field.input.group in ADDITIONS and is_added(state.scenario, field.input.group)
    return (
        state.setting_aside(opened=state.set_aside.opened | {field.input.group.name}) if field and is_at_risk else state
    )


def as_meant(typed: str, field: Field | None) -> str:
    return _as_percentages(typed) if field and field.input.unit is SHARE else typed


def _as_percentages(typed: str) -> str:
    """A box that shows “100%” takes “15” as 15%, and “0.5..20” as 0.5% to 20%. Alone, “0.5” is a half."""
    ends = range_ends(typed.strip()) or (typed.strip(),)
    if not any(end.endswith("%") or (_BARE_NUMBER.fullmatch(end) and float(end) >= 1) for end in ends):
        return typed
    return "..".join(f"{end}%" if _BARE_NUMBER.fullmatch(end) else end for end in ends)


def slide(state: PageState, event: Event) -> PageState:
    moved = sliders.moved_to(state.workspace, event.name, event.value)
    return _keeping_on_show(state, event.name).with_workspace(moved)


def choose_hit_source(state: PageState, event: Event) -> PageState:
    """A rate that the user gave comes back. One that was only filled in is worked out anew."""
    scenario, aside = state.scenario, state.set_aside
    if scenario.is_set("hit_rate") == (event.value == "set"):
        return state
    if event.value == "set":
        scenario = scenario.replace(hit_rate=aside.hit_rate or _hit_rate_that_keeps_the_bill(state))
        filled_in = "" if aside.hit_rate else scenario.as_text()["hit_rate"]
        return state.setting_aside(hit_rate="", filled_in_hit_rate=filled_in).with_scenario(scenario)
    rate = scenario.as_text()["hit_rate"]
    state = state.setting_aside(hit_rate="" if rate == aside.filled_in_hit_rate else rate, filled_in_hit_rate="")
    state = state.remembering(refused={key: entry for key, entry in state.memory.refused.items() if key != "hit_rate"})
    return state.with_scenario(scenario.replace(hit_rate=None))


def _hit_rate_that_keeps_the_bill(state: PageState) -> float:
    """With no more digits than that takes. It is below the forecast rate where some hits read only a part."""
    try:
        forecast = estimate(state.scenario, state.catalog)
        never, always = (estimate(state.scenario.replace(hit_rate=end), state.catalog).cost("task") for end in (0, 1))
    except InputError:
        return _TYPICAL_HIT_RATE
    if math.isclose(never, always):
        return round(forecast.hit_rate, 4)
    bill = forecast.cost("task")
    exact = min(1.0, max(0.0, (never - bill) / (never - always)))  # the bill is linear in a hit rate that is set
    rates = (round(exact, digits) for digits in range(2, 7))
    return next((rate for rate in rates if abs((rate - exact) * (never - always)) <= _SAME_BILL * bill), exact)


def set_ratio(state: PageState, event: Event) -> PageState:
    own = state.catalog.model_for(state.scenario)
    text = with_ratio(usable_ratios(state), event.name.removeprefix("ratio:"), own.tokenizer, event.value)
    return state.with_workspace(state.workspace.with_input("token_ratios", text))


def usable_ratios(state: PageState) -> list[Ratio]:
    with suppress(InputError):  # the Models page says why
        return read_ratios(state.workspace.view.token_ratios)
    return []


EDITS: dict[str, Edit] = {
    "set": set_input,
    "slide": slide,
    "hit_source": choose_hit_source,
    "ratio": set_ratio,
}
