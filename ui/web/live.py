"""What the script asks for while the page is at rest: a slider's frames, and its track."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from .. import sliders, sources
from ..document import Document
from ..render import html
from ..render.frames import Reel
from ..workspace import Workspace
from . import bridge, state


def basis(workspace: Workspace, name: str) -> str:
    """Stands for everything but this input, so that what was priced for its slider outlasts a move of it."""
    others = sliders.with_input(workspace, name, state.FIELDS[name].input.low)
    return blake2b(f"{name} {id(sources.catalog())} {hash(others)}".encode(), digest_size=8).hexdigest()


def follow(view: Callable[[Workspace], Document]) -> DeltaGenerator:
    """A container whose parts follow a moving slider. `view` is called for each stop, so it must be quick.

    Parts that its document lacks are dimmed until the slider rests.
    """
    workspace = state.current()

    def frames(question: bridge.Question) -> dict[str, Any]:
        name, reel = question.name, Reel()
        found = {
            stop: reel.frame(sliders.document_at(workspace, name, stop, view))
            for stop in bridge.for_a_moment(question.stops)
        }
        return {"basis": basis(workspace, name), "frames": found, "pieces": reel.pieces}

    bridge.answer("frames", frames)
    return st.container(key="live")


@dataclass
class Tracks:
    """Answers for one workspace. A track may take several slices of time, and goes on where it stopped."""

    workspace: Workspace
    _started: dict[str, tuple[Iterator[sliders.Mark], list[sliders.Mark]]] = field(default_factory=dict)

    def __call__(self, question: bridge.Question) -> dict[str, Any]:
        name = question.name
        if (value := getattr(self.workspace.scenario, name)) is None:
            return {}
        values = list(sliders.stops(name, value).values())
        fresh = sliders.marks(self.workspace, name, values, sources.catalog())
        coming, marks = self._started.pop(name, (fresh, []))
        marks.extend(bridge.for_a_moment(coming))
        if len(marks) == len(values):
            return {"html": str(html.form().track(marks))}
        self._started[name] = coming, marks
        return {"isUnfinished": True}
