"""The line to our own script in the browser: its events, its questions, and the markup of its controls.

Streamlit's widgets send nothing during a drag, cost the browser time one by one, and can lose what is typed on a slow
link. bridge.js is the other end.
"""

import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlencode

import msgspec
import streamlit as st

from ..render import html
from ..render.templates import asset
from . import state

Item = TypeVar("Item")

_SCRIPTS = ("morph", "bridge", "live", "controls", "page")
_SLICE_SECONDS = 0.05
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


class Question(msgspec.Struct):
    id: int
    topic: str
    name: str = ""
    stops: list[str] = []


class Run(NamedTuple):
    """One run of the page, and the questions that it can answer."""

    number: int
    answerers: dict[str, Callable[[Question], Any]]


def begin(handle: Callable[[Event], None]) -> None:
    """Takes the events that the browser has sent. It sends each until it hears back, so some are repeats."""
    st.session_state["run"] = Run(time.time_ns() // 1000, {"vega": lambda _: html.vega_script()})
    _mount(key="bridge_events", data={"role": "events"}, on_events_change=lambda: _take_events(handle))
    _take_events(handle)  # a new session's first run has no callbacks


def _take_events(handle: Callable[[Event], None]) -> None:
    sent, session = st.session_state["bridge_events"].get("events"), state.session()
    with session.lock:  # the run before this one may not have stopped yet
        for event in msgspec.convert(sent or [], list[Event]):
            if event.id > session.last_event:
                handle(event)
                session.last_event = event.id


def answer(topic: str, answerer: Callable[[Question], Any]) -> None:
    st.session_state["run"].answerers[topic] = answerer


def region(markup: str, key: str, width: Any = "stretch") -> None:
    _mount(key=f"region_{key}", data={"role": "region", "html": markup}, width=width)


@st.fragment
def end() -> None:
    """The last element of a run, which tells the browser that all is drawn. A question runs only this."""
    run, session, reply = st.session_state["run"], state.session(), None
    if sent := st.session_state.get("bridge_answers", {}).get("question"):
        question = msgspec.convert(sent, Question)
        state.write_address()
        answerer = run.answerers.get(question.topic)
        reply = {"id": question.id, "value": answerer(question) if answerer else None}
    data = {"run": run.number, "taken": session.last_event, "link": urlencode(session.workspace.flat())}
    _mount(key="bridge_answers", data={"role": "answers", "answer": reply, **data}, on_question_change=lambda: None)


def for_a_moment(items: Iterable[Item]) -> Iterator[Item]:
    """As many as can be dealt with in one short slice of time. The browser asks again for the rest."""
    until = time.perf_counter() + _SLICE_SECONDS
    for item in items:
        yield item
        state.session()  # Streamlit stops a run here if there is new input
        if time.perf_counter() > until:
            return
