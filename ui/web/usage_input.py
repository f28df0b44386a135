"""The Usage page's inputs. Pastes, files and folders add up to one bill, and stay while other pages are open."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from ...model import Catalog, InputError, Scenario
from ...model.audit.audit import Audit, Terms, audit
from ...model.audit.groups import Groups, usual_label, who_leaks
from ...model.audit.log import Log
from ...model.audit.reading import Question
from ...readers.options import CannotTell
from .. import sources
from . import privacy, show
from .usage_sources import PASTE, SAMPLE, Sources

_FORMATS = "Provider responses and exports, OpenTelemetry, gateways, coding agents or a CSV. Gzip is fine."
_MOST_LISTED = 8
_SLOW_BYTES = 5_000_000


@dataclass
class Held:
    """What the session holds, and what has been worked out from it so far."""

    given: Sources = field(default_factory=Sources)
    uploads: int = 0  # a new key empties an uploader, once its files have been taken
    discount: float = 0
    read_at: int = -1  # the version of `given` that `outcome` is for
    outcome: Log | Question | str | None = None
    audit: Audit | None = None
    catalog: Catalog | None = None  # that priced `audit`
    groups: Groups | None = None
    grouped_at: int = -1


def held() -> Held:
    found: Held = st.session_state.setdefault("usage", Held())
    return found


def outcome() -> Audit | Question | str | None:
    """The audit, what must be asked first, or why there can be none. None until something is given."""
    now, bar = held(), st.empty()  # always there, so that what follows keeps its place
    if now.read_at != now.given.version:
        had_log, now.outcome, now.audit, now.groups = now.audit is not None, None, None, None
        now.outcome, now.read_at = _read(now.given, bar) if now.given.by_name else None, now.given.version
        if had_log and now.outcome is None:
            privacy.release_memory()
    if not isinstance(now.outcome, Log):
        return now.outcome
    terms = Terms(
        date.today(), st.session_state.get("usage_model"), st.session_state.get("usage_regional", False), now.discount
    )
    if now.audit is None or now.audit.terms != terms or now.catalog is not sources.catalog():
        now.audit, now.groups, now.catalog = audit(now.outcome, sources.catalog(), *terms), None, sources.catalog()
    return now.audit


def _read(given: Sources, bar: DeltaGenerator) -> Log | Question | str:
    total, done = given.unread_bytes, 0

    def advance(size: int) -> None:
        nonlocal done
        done += size
        if total > _SLOW_BYTES:
            bar.progress(min(1.0, done / total), f"Reading… {done / 1e6:,.0f} of {total / 1e6:,.0f} MB")

    try:
        return given.log(advance)
    except CannotTell as error:
        return error.question
    except InputError as error:
        return error.problem
    finally:
        bar.empty()


def groups(found: Audit) -> Groups | None:
    """Draws the choice of label. A log that names tenants or routes opens on them."""
    now, offered = held(), found.reading.groupable
    if not (found.has_bill and offered) or len(found.priced.rows) < 2:
        return None
    if st.session_state.get("usage_by", "") not in (None, *offered) or now.grouped_at != now.read_at:
        chosen = [st.session_state.get("usage_by"), usual_label(found)]
        st.session_state["usage_by"] = next((name for name in chosen if name in offered), None)
        now.grouped_at = now.read_at
    by = st.selectbox(
        "Who leaks: group by", offered, None, key="usage_by", placeholder="No groups", persist_state="session"
    )
    if by and (now.groups is None or now.groups.by != by):
        now.groups = who_leaks(found, by)
    return now.groups if by else None


def model_for_unnamed(found: Audit) -> None:
    if any(not model for model, _ in found.log.kinds):
        names = {model.id: model.name for model in sources.catalog()}
        st.selectbox(
            "Model for records that name none",
            list(names),
            None,
            names.__getitem__,
            key="usage_model",
            persist_state="session",
            help="A bare usage object does not say which model it came from.",
        )


def prices(found: Audit) -> None:
    """Only the controls that can change this bill."""
    fields = Scenario.fields()
    st.text_input(
        "Discount",
        key="usage_discount",
        placeholder="None, or such as 15%",
        on_change=_set_discount,
        persist_state="session",
        help=fields["discount"].input.help,
    )
    if problem := st.session_state.get("usage_discount_problem"):
        show.refusal(problem)
    if any("regional" in model.modes for model in found.priced.models):
        st.toggle(
            "Regional endpoint", key="usage_regional", persist_state="session", help=fields["regional"].input.help
        )


def _set_discount() -> None:
    st.session_state.pop("usage_discount_problem", None)
    try:
        held().discount = Scenario.fields()["discount"].clean(st.session_state["usage_discount"].strip() or 0)
    except InputError as error:
        st.session_state["usage_discount_problem"] = error.problem


def listing() -> None:
    """What the bill is for, each with a button that takes it out."""
    given = held().given
    names = list(given.by_name)
    if not names:
        return
    show.heading("This bill is for")
    with st.container(gap=None, height=300 if len(names) > _MOST_LISTED else "content", border=False):
        for place, name in enumerate(names[:100]):
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                show.note(name)
                st.button("Remove", key=f"usage_remove_{place}", type="tertiary", on_click=_remove, args=(name,))
    with st.container(horizontal=True):
        if len(names) > 1:
            st.button(f"Remove all {len(names):,}", key="usage_clear", on_click=_remove, args=tuple(names))
        if given.has_answers:
            st.button("Change my answers", key="usage_ask_again", on_click=given.forget_answers)


def _remove(*names: str) -> None:
    held().given.remove(*names)
    if PASTE in names:
        st.session_state["usage_text"] = ""


def paste_box(height: int) -> None:
    st.text_area(
        "Paste a response, a usage object or log lines",
        key="usage_text",
        height=height,
        persist_state="session",
        on_change=_take_paste,
        placeholder='{"model": "claude-opus-5", "usage": {"input_tokens": 12, "cache_read_input_tokens": 6000, …}}',
        help="JSON, JSON Lines, CSV, a stream, or what Python printed.",
    )


def _take_paste() -> None:
    if text := st.session_state["usage_text"].strip():
        held().given.put(PASTE, text.encode(errors="replace"))
    else:
        held().given.remove(PASTE)


def uploaders() -> None:
    kinds: dict[str, Any] = {"Add files": True, "Add a folder": "directory"}
    for label, kind in kinds.items():
        key = f"usage_{'files' if kind is True else 'folder'}_{held().uploads}"
        st.file_uploader(label, key=key, accept_multiple_files=kind, on_change=_take_files, args=(key,), help=_FORMATS)


def _take_files(key: str) -> None:
    """Streamlit would keep its own copy until the session ends, so a file that is removed would not be gone."""
    now, context = held(), get_script_run_ctx()
    # The browser may report an uploader again, with the files that were already taken from it.
    files = [file for file in st.session_state.get(key) or () if isinstance(file, UploadedFile)]
    for file in files:
        now.given.add_file(file.name, file.getvalue())
        if context:
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
    if files:
        now.uploads += 1


def sample_button() -> None:
    def take() -> None:
        held().given.put(SAMPLE, sources.SAMPLE_LOG.read_bytes())

    st.button("Try the simulated sample log", key="sample", type="primary", on_click=take)
