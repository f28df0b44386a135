"""The session's workspace, kept in step with the address bar. Widgets change it only through these callbacks."""

from typing import Any

import streamlit as st

from ...model import InputError, Scenario
from ...model.analysis.switching import on_model, on_ttl
from ...model.scenario.yaml_text import read_mapping
from .. import sources
from ..workspace import Workspace, read_flat


def current() -> Workspace:
    workspace: Workspace = st.session_state["workspace"]
    return workspace


def read_address() -> None:
    """Opens the link in the address, on arrival or after Back.

    After a widget fired, the address may be one step behind quick input, so it is not read.
    """
    query = st.query_params.to_dict()
    if "workspace" not in st.session_state:
        st.session_state["workspace"] = Workspace.of(sources.preset())
    st.session_state["answering"] = st.session_state.pop("touched", False)
    if not is_answering_input() and query and query != st.session_state.get("address"):
        _open(query, "link")
    st.session_state["address"] = query


def is_answering_input() -> bool:
    return bool(st.session_state["answering"])


def write_address() -> None:
    flat = current().flat()
    if flat != st.query_params.to_dict():
        st.query_params.from_dict(flat)
    st.session_state["address"] = flat


def touch() -> None:
    st.session_state["touched"] = True


def update(**parts: Any) -> None:
    touch()
    workspace = current().with_scenario(parts.pop("scenario")) if "scenario" in parts else current()
    st.session_state["workspace"] = workspace._replace(**parts)
    st.session_state.pop("problems", None)


def use(scenario: Scenario, origin: str = "") -> None:
    """`origin` says where it came from, and is shown for as long as the scenario stays the same."""
    st.session_state.pop("refused", None)
    st.session_state["origin"] = {scenario: origin}
    update(scenario=scenario)


def origin() -> str:
    return str(st.session_state.get("origin", {}).get(current().scenario, ""))


def value_of(name: str) -> Any:
    return getattr(current().scenario if name in Scenario.fields() else current().view, name)


def edit(name: str, value: Any) -> None:
    """Sets one input. A refused value stays in its box, with the reason, and changes nothing."""
    touch()
    scenario, catalog = current().scenario, sources.catalog()
    try:
        if name == "model":
            update(scenario=on_model(scenario, catalog[value], catalog.get(scenario.model)))
        elif name == "ttl":
            update(scenario=on_ttl(scenario, catalog[scenario.model], value))
        elif name in Scenario.fields():
            update(scenario=scenario.replace(**{name: value}))
        else:
            update(view=current().view.replace(**{name: value}))
        refused().pop(name, None)
    except InputError as error:
        refused()[name] = value, error.problem


def refused() -> dict[str, tuple[Any, str]]:
    found: dict[str, tuple[Any, str]] = st.session_state.setdefault("refused", {})
    return found


def open_file(data: bytes, name: str) -> None:
    touch()
    try:
        flat = read_mapping(data, name)
        if "model" not in map(str.lower, flat):
            raise InputError(name, "names no model, so it is not a scenario file.")
        _open(flat, "file")
    except InputError as error:
        st.session_state["problems"] = "That file could not be opened. Your scenario is unchanged.", [error]


def problems() -> tuple[str, list[InputError]]:
    found: tuple[str, list[InputError]] = st.session_state.get("problems", ("", []))
    return found


def _open(flat: dict[str, Any], source: str) -> None:
    st.session_state["workspace"], found = read_flat(flat, sources.catalog(), sources.preset())
    st.session_state.pop("refused", None)
    st.session_state["problems"] = (
        f"Part of this {source} could not be used, so a default stands in. The rest is kept.",
        found,
    )
