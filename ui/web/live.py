"""What the script asks for while the page is at rest: a slider's frames, and its track."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from .. import sliders, sources
from ..document import Document
from ..form import Mark
from ..render import html
from ..render.frames import Reel
from ..workspace import Workspace
from . import bridge, state
from .answers import Question, for_a_moment


def bases(workspace: Workspace) -> dict[str, str]:
    """For each slider, a stand-in for everything but its input: what was priced for it outlasts a move of it."""
    own, workloads = workspace.scenario.as_text(), list(workspace.workloads)
    ranged = dict(workspace.scenario.ranges)  # a range's width shapes its own frames
    selected = workloads.pop(workspace.selected)
    others = tuple((each.name, each.shares_prefix, each.scenario.beside_others(())) for each in workloads)
    rest = hash(
        (id(sources.catalog()), workspace._replace(workloads=()), selected.name, selected.shares_prefix, others)
    )

    def basis(name: str) -> str:
        return f"{hash((name, rest, *(item for item in own.items() if item[0] != name or name in ranged))):x}"

    return {name: basis(name) for name in sliders.NAMES}


def follow(view: Callable[[Workspace], Document]) -> DeltaGenerator:
    """A container whose parts follow a moving slider. `view` is called for each stop, so it must be quick.

    It runs between runs of the page, and must not touch Streamlit. Parts that its document lacks are dimmed until the slider rests.
    """
    workspace = state.current()

    def frames(question: Question) -> dict[str, Any]:
        name, reel = question.name, Reel()
        found = {
            stop: reel.frame(sliders.document_at(workspace, name, stop, view)) for stop in for_a_moment(question.stops)
        }
        return {"basis": bases(workspace)[name], "frames": found, "pieces": reel.pieces}

    bridge.answer("frames", frames)
    return st.container(key="live")


@dataclass
class Tracks:
    """Answers for one workspace. A track may take several slices of time, and goes on where it stopped."""

    workspace: Workspace
    _marks: dict[tuple[str, str], Mark] = field(default_factory=dict)

    def __call__(self, question: Question) -> dict[str, Any]:
        name, catalog = question.name, sources.catalog()
        for stop in for_a_moment([stop for stop in question.stops if (name, stop) not in self._marks]):
            self._marks[name, stop] = sliders.mark(self.workspace, name, stop, catalog)
        marks = [self._marks.get((name, stop)) for stop in question.stops]
        return {"basis": bases(self.workspace)[name], "html": str(html.form().track(marks)) if all(marks) else None}
