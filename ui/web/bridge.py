"""The line to our own script in the browser: its events, and the markup of its controls.

Streamlit's widgets send nothing during a drag, cost the browser time one by one, and can lose what is typed on a slow
link. bridge.js is the other end.
"""

import time
from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode

import msgspec
import streamlit as st

from ..render import html
from ..render.templates import asset
from . import state
from .answers import Desk, Question

_SCRIPTS = ("morph", "bridge", "live", "controls", "page")
_mount = st.components.v2.component(
    "cachecost",
    js="\n".join([html.shared_script(), *(asset(f"web/{name}.js") for name in _SCRIPTS)]),
    isolate_styles=False,
)


class Event(msgspec.Struct):
    id: int
    action: str
    name: str = ""
    value: str = ""


def begin(handle: Callable[[Event], None]) -> None:
    """Takes the events that the browser has sent. It sends each until it hears back, so some are repeats."""
    st.session_state["answerers"] = {}

    def take_early() -> None:
        """Ahead of the callbacks of Streamlit's own buttons. Just after a change of page the state is not there."""
        _take(st.session_state.get("bridge_events", {}).get("events"), handle)

    _take(_mount(key="bridge_events", data={"role": "events"}, on_events_change=take_early).get("events"), handle)


def _take(sent: object, handle: Callable[[Event], None]) -> None:
    session = state.session()
    with session.lock:  # the run before this one may not have stopped yet
        for event in msgspec.convert(sent or [], list[Event]):
            if event.id > session.last_event:
                handle(event)
                session.last_event = event.id


def answer(topic: str, answerer: Callable[[Question], Any]) -> None:
    """`answerer` is called after the run, on another thread, so it must not touch Streamlit."""
    st.session_state["answerers"][topic] = answerer


def region(markup: str, key: str, width: Any = "stretch") -> None:
    _mount(key=f"region_{key}", data={"role": "region", "html": markup}, width=width)


def end(bases: dict[str, str]) -> None:
    """The last element of a run, which tells the browser that all is drawn, and each slider's basis."""
    desk, session = st.session_state.setdefault("desk", Desk()), state.session()
    desk.open(st.session_state["answerers"])
    data = {"taken": session.last_event, "link": urlencode(session.workspace.flat()), "desk": desk.key, "bases": bases}
    _mount(key="bridge_end", data={"role": "end", "run": time.time(), **data})  # new each time, so the script is called
