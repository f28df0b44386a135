"""The session's workspace, kept in step with the address bar. Controls change it only through these functions."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from threading import Lock
from typing import Any, NamedTuple

import streamlit as st

from ...model import InputError, Scenario
from ...model.scenario.units import SHARE
from ...model.scenario.yaml_text import read_mapping
from .. import sources
from ..sliders import with_input
from ..workspace import View, Workspace, read_flat
from .set_aside import SetAside

FIELDS = Scenario.fields() | View.fields()


class Notice(NamedTuple):
    """What the last change did beyond what was asked. It stands until the next one, or another page."""

    text: str
    items: Sequence[str] = ()
    is_warning: bool = False
    offers_undo: bool = False
    page: str | None = None  # where it was first shown


@dataclass
class Session:
    workspace: Workspace
    previous: Workspace | None = None
    notice: Notice | None = None
    origins: dict[Scenario, str] = field(default_factory=dict)
    refused: dict[str, tuple[Any, str]] = field(default_factory=dict)  # what was typed, and why it cannot be used
    set_aside: dict[int, SetAside] = field(default_factory=lambda: defaultdict(SetAside))  # by workload
    last_event: int = 0
    lock: Lock = field(default_factory=Lock)


def session() -> Session:
    found: Session = st.session_state["session"]
    return found


def current() -> Workspace:
    return session().workspace


def start(*, prefers_blocks: bool) -> bool:
    """Opens the link in the address, if this is the session's first run, and says whether it is.

    Later the address may be a step behind quick input, so Back and Forward come as events instead.
    """
    if "session" in st.session_state:
        return False
    st.session_state["session"] = _opened(Session(Workspace.of(sources.preset())), st.query_params.to_dict(), "link")
    if prefers_blocks:  # of the two prompts that a version 1 link can hold
        session().workspace = current().with_other_prompt()
    return True


def write_address() -> None:
    flat = current().flat()
    if flat != st.query_params.to_dict():
        st.query_params.from_dict(flat)


def change(workspace: Workspace, notice: Notice | None = None) -> None:
    found = session()
    found.previous, found.workspace, found.notice = found.workspace, workspace, notice


def change_subject(workspace: Workspace, notice: Notice | None = None) -> None:
    """For a change after which the controls describe another scenario, to which refused and set-aside values do not belong."""
    session().set_aside.clear()
    select(workspace, notice)


def select(workspace: Workspace, notice: Notice | None = None) -> None:
    """For turning to another of the same workloads, or a new one. What each has set aside still waits for it."""
    session().refused.clear()
    change(workspace, notice)


def update(notice: Notice | None = None, *, scenario: Scenario | None = None, **parts: Any) -> None:
    """`scenario` replaces the selected workload's; `parts` are fields of the workspace."""
    workspace = current().with_scenario(scenario) if scenario else current()
    change(workspace._replace(**parts), notice)


def undo() -> None:
    if previous := session().previous:
        change_subject(previous)


def use(scenario: Scenario, origin: str = "") -> None:
    """`origin` says where it came from, and is shown for as long as the scenario stays the same."""
    change_subject(current().with_scenario(scenario))
    session().origins = {current().scenario: origin}


def origin() -> str:
    return session().origins.get(current().scenario, "")


def refused() -> dict[str, tuple[Any, str]]:
    return session().refused


def edit(name: str, value: Any) -> None:
    """Sets one input. A refused value stays in its box, with the reason, and changes nothing."""
    found = session()
    try:
        if name in ("model", "ttl"):
            _switch(name, value)
        else:
            changed = with_input(found.workspace, name, _as_meant(name, value))
            if changed != found.workspace:
                change(changed)
        found.refused.pop(name, None)
    except InputError as error:
        found.refused[name] = value, error.problem


def _as_meant(name: str, value: Any) -> Any:
    """A box that shows “100%” takes “15” as 15%."""
    if isinstance(value, str) and FIELDS[name].input.unit is SHARE:
        return re.sub(r"(?<![\d.,])[1-9]\d*(?:\.\d+)?(?=\s*(?:$|\.\.|[-–]|to))", r"\g<0>%", value)
    return value


def edit_either_way(name: str, value: Any) -> None:
    """For a choice between an input's default and a value. What it held before it went to its default comes back."""
    edit(name, _set_aside().either_way(current().scenario, name, value))


def _switch(name: str, value: str) -> None:
    scenario, left = _set_aside().switch(current().scenario, name, value, sources.catalog())
    update(Notice(left, offers_undo=True) if left else None, scenario=scenario)


def _set_aside() -> SetAside:
    return session().set_aside[current().selected]


def open_link(query: Mapping[str, str]) -> None:
    _opened(session(), query, "link")


def open_file(data: bytes, name: str) -> None:
    try:
        flat = read_mapping(data, name)
        if "model" not in map(str.lower, flat):
            raise InputError(name, "names no model, so it is not a scenario file.")
        _opened(session(), flat, "file")
    except InputError as error:
        text = "That file could not be opened. Your scenario is unchanged."
        session().notice = Notice(text, [str(error)], is_warning=True)


def _opened(found: Session, flat: Mapping[str, Any], source: str) -> Session:
    stand_in = sources.preset()
    found.workspace, problems = read_flat(flat, sources.catalog(), stand_in) if flat else (Workspace.of(stand_in), [])
    found.previous, found.notice = None, None
    found.refused.clear()
    found.set_aside.clear()
    if problems:
        text = f"Part of this {source} could not be used, so a default stands in. The rest is kept."
        found.notice = Notice(text, [str(problem) for problem in problems[:12]], is_warning=True)
    return found
