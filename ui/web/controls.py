"""Widgets made from the input definitions. Each shows the workspace's value and reports edits back."""

import math
from collections.abc import Callable, Sequence
from datetime import date
from functools import cache
from typing import Any

import streamlit as st

from ...model import Scenario
from ...model.scenario.inputs import Field
from ...model.scenario.units import DURATION, HOUR, PRICE, SHARE, TOKENS, rounded
from ..workspace import View
from . import show, state

_DECADE = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
_DURATIONS = [
    *(0, 1, 2, 3, 5, 7, 10, 15, 20, 30, 45),
    *(60 * m for m in (1, 1.5, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 45)),
    *(HOUR * h for h in (1, 1.5, 2, 3, 4, 6, 8, 12, 24)),
]
# A slider spans the values that people use. The box beside it takes any value that is allowed.
_SLIDER_ENDS = {
    "prefix_tokens": (100, 1e6),
    "volatile_tokens": (10, 1e5),
    "output_tokens": (10, 1e5),
    "history_tokens": (10, 1e5),
    "calls_per_task": (1, 1000),
    "tasks_per_day": (1, 1e7),
    "prefixes": (1, 1e6),
    "fan_out": (1, 1000),
}
FIELDS = Scenario.fields() | View.fields()


def label(field: Field) -> str:
    unit = field.input.unit
    return field.input.label + (" (tokens)" if unit is TOKENS else " ($/M tokens)" if unit is PRICE else "")


def _bound(name: str, key: str, shown: Any) -> dict[str, Any]:
    """The arguments that tie a widget to an input."""
    if key not in st.session_state or st.session_state[key] != shown:
        st.session_state[key] = shown
    return {"key": key, "on_change": lambda: state.edit(name, st.session_state[key])}


def box(name: str, placeholder: str = "", *, applies: bool = True) -> None:
    field, refusal = FIELDS[name], state.refused().get(name)
    shown = str(refusal[0]) if refusal else field.show(state.value_of(name))
    key = f"{'box' if field.input.unit else 'text'}_{name}"
    st.text_input(
        label(field),
        help=field.input.help,
        placeholder=placeholder,
        autocomplete="off",
        disabled=not applies,
        **_bound(name, key, shown),
    )
    if refusal:
        show.refusal(refusal[1])


def slider(name: str, *, applies: bool = True) -> None:
    """A box for exact values, above a slider on a log scale."""
    field, value = FIELDS[name], state.value_of(name)
    box(name, applies=applies)
    stops, shown = _stops(name), field.show(value)
    if shown not in stops:
        stops = dict(sorted((stops | {shown: value}).items(), key=lambda stop: stop[1]))
    binding = _bound(name, f"slider_{name}", shown)
    st.select_slider(label(field), list(stops), label_visibility="collapsed", disabled=not applies, **binding)


@cache
def _stops(name: str) -> dict[str, float]:
    field = FIELDS[name]
    values: Sequence[float]
    if field.input.unit is DURATION:
        values = _DURATIONS
    elif field.input.unit is SHARE:
        values = [step / 100 for step in range(101)]
    elif name == "active_hours":
        values = range(1, 25)
    else:
        low, high = _SLIDER_ENDS[name]
        decades = range(round(math.log10(low)), round(math.log10(high)))
        values = [
            0,
            *(value for power in decades for step in _DECADE if (value := rounded(step * 10**power)) % 1 == 0),
            high,
        ]
    return {field.show(value): value for value in values if field.input.low <= value <= field.input.high}


def views(label: str, options: Sequence[str], key: str) -> str:
    """Lighter than tabs, which make the browser search their content after every change."""
    st.session_state.setdefault(key, options[0])
    return str(
        st.segmented_control(
            label, options, key=key, required=True, on_change=state.touch, label_visibility="collapsed"
        )
    )


def switch(name: str) -> None:
    field = FIELDS[name]
    st.toggle(label(field), help=field.input.help, **_bound(name, f"switch_{name}", state.value_of(name)))


def segments(name: str, options: Sequence[str], shown: str, words: Callable[[str], str] = str, **style: Any) -> None:
    field = FIELDS[name]
    st.segmented_control(
        label(field),
        options,
        format_func=words,
        required=True,
        help=field.input.help,
        **style,
        **_bound(name, f"choice_{name}", shown),
    )


def menu(name: str, options: dict[Any, str], shown: str | None, **style: Any) -> None:
    field = FIELDS[name]
    st.selectbox(
        label(field),
        list(options),
        format_func=options.__getitem__,
        help=field.input.help,
        **style,
        **_bound(name, f"menu_{name}", shown),
    )


def day(name: str) -> None:
    field, value = FIELDS[name], state.value_of(name)
    limits: dict[str, Any] = {"min_value": min(value, date(2023, 1, 1)), "max_value": max(value, date(2040, 1, 1))}
    st.date_input(
        label(field), format="YYYY-MM-DD", help=field.input.help, **limits, **_bound(name, f"day_{name}", value)
    )
