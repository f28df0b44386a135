"""The Usage page's inputs. Pastes, files and folders add up to one bill, and stay while other pages are open."""

from dataclasses import dataclass, field
from datetime import date
from secrets import token_hex
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from ...model import Catalog, InputError, Scenario
from ...model.audit.audit import Audit, audit
from ...model.audit.groups import GroupRanking, usual_label, who_leaks
from ...model.audit.log import Log
from ...model.audit.prices import Terms
from ...model.audit.reading import FileQuestion
from ...readers.merging import combined
from ...readers.options import CannotTell
from .. import sources
from ..render import markdown
from ..views.audit_forecast import covered
from ..views.phrases import shortened
from . import privacy, show
from .usage_sources import SAMPLE, Upload, Uploads

_FORMATS = "Provider responses and exports, OpenTelemetry, gateways, coding agents or a CSV. Gzip is fine."
_HOURS = {
    24: "Traffic that runs all day",
    12: "Traffic that runs 12 hours a day",
    8: "Traffic that runs 8 hours a day",
    0: "All of the traffic on those days",
}
_MOST_LISTED = 8
_SLOW_BYTES = 5_000_000


@dataclass
class UsageSession:
    """What the session holds, and what has been worked out from it so far."""

    uploads: Uploads = field(default_factory=Uploads)
    token: str = field(default_factory=token_hex)  # tells this session from the one before a reload
    uploader_number: int = 0  # a new key empties an uploader, once its files have been taken
    discount: float = 0
    hours_a_day: float | None = None
    hours_said_of: frozenset[str] = frozenset()  # the answer holds while these uploads are in the bill
    read_at: int = -1  # the version of `uploads` that `outcome` is for
    outcome: Log | list[FileQuestion] | str | None = None
    audit: Audit | None = None
    catalog: Catalog | None = None  # that priced `audit`
    groups: GroupRanking | None = None
    grouped_at: int = -1


def session() -> UsageSession:
    usage: UsageSession = st.session_state.setdefault("usage", UsageSession())
    return usage


def outcome() -> Audit | list[FileQuestion] | str | None:
    """The audit, what must be asked first, or why there can be none. None until something is given."""
    now, bar = session(), st.empty()  # always there, so that what follows keeps its place
    if now.read_at != now.uploads.version:
        had_log, now.outcome, now.audit, now.groups = now.audit is not None, None, None, None
        now.outcome, now.read_at = _read(now.uploads, bar) if now.uploads.by_name else None, now.uploads.version
        if had_log and now.outcome is None:
            privacy.release_memory()
    if not isinstance(now.outcome, Log):
        return now.outcome
    hours_a_day = now.hours_a_day if now.hours_said_of <= now.uploads.by_name.keys() else None
    terms = Terms(date.today(), st.session_state.get("usage_regional", False), now.discount, hours_a_day)
    if now.audit is None or now.audit.terms != terms or now.catalog is not sources.catalog():
        now.audit, now.groups, now.catalog = audit(now.outcome, sources.catalog(), terms), None, sources.catalog()
    return now.audit


def _read(uploads: Uploads, bar: DeltaGenerator) -> Log | list[FileQuestion] | str:
    total, done = uploads.unread_bytes, 0

    def advance(size: int) -> None:
        nonlocal done
        done += size
        if total > _SLOW_BYTES:
            bar.progress(min(1.0, done / total), f"Reading… {done / 1e6:,.0f} of {total / 1e6:,.0f} MB")

    try:
        return uploads.log(sources.catalog(), date.today(), advance)
    except CannotTell as error:
        return list(error.questions)
    except InputError as error:
        return error.problem
    finally:
        bar.empty()


def groups(result: Audit) -> GroupRanking | None:
    """Draws the choice of label. A log that names tenants or routes opens on them."""
    now, offered = session(), result.report.groupable
    if result.records.billed.count() < 2:
        return None
    if st.session_state.get("usage_by", "") not in (None, *offered) or now.grouped_at != now.read_at:
        chosen = [st.session_state.get("usage_by"), usual_label(result)]
        st.session_state["usage_by"] = next((name for name in chosen if name in offered), None)
        now.grouped_at = now.read_at
    by = st.selectbox(
        "Who leaks: group by", offered, None, key="usage_by", placeholder="No groups", persist_state="session"
    )
    if by and (now.groups is None or now.groups.by != by):
        now.groups = who_leaks(result, by)
    return now.groups if by else None


def model_for_unnamed(result: Audit) -> None:
    """The choice is for the first upload that lacks a model and those of its form, and for no later one."""
    uploads, unnamed = session().uploads, result.records.file[result.records.model == ""].unique().tolist()
    if unnamed:
        unnamed = uploads.with_same_columns(unnamed[0], unnamed)
        others = f" and {len(unnamed) - 1:,} more like it" if unnamed[1:] else ""
        names, key = {model.id: model.name for model in sources.catalog()}, f"usage_model_{uploads.version}"
        st.selectbox(
            markdown.plain(f"Model of {shortened(unnamed[0])}{others}"),
            list(names),
            None,
            names.__getitem__,
            key=key,
            on_change=lambda: uploads.answer(unnamed, model=st.session_state[key] or ""),
            help="A bare usage object does not say which model it came from.",
            width=320,
        )


def hours_for_short_log(result: Audit) -> None:
    if not (result.calendar and result.calendar.is_short):
        return
    now = session()
    key = f"usage_hours_{now.uploads.version}"
    choices = [
        hours for hours in _HOURS if hours in (0, result.terms.hours_a_day) or hours * 3600 > result.calendar.seconds
    ]

    def answer() -> None:
        now.hours_a_day, now.hours_said_of = st.session_state[key], frozenset(now.uploads.by_name)

    st.selectbox(
        f"This log covers {covered(result)}. What does it stand for?",
        choices,
        None if result.terms.hours_a_day is None else choices.index(int(result.terms.hours_a_day)),
        _HOURS.__getitem__,
        key=key,
        on_change=answer,
        placeholder="Choose, to see a month",
        width=340,
    )


def prices(result: Audit) -> None:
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
    if any("regional" in model.modes for model in result.prices.models):
        st.toggle(
            "Regional endpoint", key="usage_regional", persist_state="session", help=fields["regional"].input.help
        )


def _set_discount() -> None:
    st.session_state.pop("usage_discount_problem", None)
    try:
        session().discount = Scenario.fields()["discount"].clean(st.session_state["usage_discount"].strip() or 0)
    except InputError as error:
        st.session_state["usage_discount_problem"] = error.problem


def listing() -> None:
    """What the bill is for, each with a button that takes it out."""
    uploads = session().uploads
    names = list(uploads.by_name)
    if not names:
        return
    show.heading("This bill is for")
    with st.container(gap=None, height=300 if len(names) > _MOST_LISTED else "content", border=False):
        for name in names[:100]:  # keyed by name, or a double click would remove the next one too
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                show.note(name)
                st.button("Remove", key=f"usage_remove_{name}", type="tertiary", on_click=uploads.remove, args=(name,))
    if len(names) > 1:
        st.button(f"Remove all {len(names):,}", key="usage_clear", on_click=uploads.remove, args=tuple(names))


def paste_box(height: int) -> None:
    with st.form("usage_paste", border=False):
        st.text_area(
            "Paste a response, a usage object or log lines",
            key="usage_text",
            height=height,
            persist_state="session",
            placeholder='{"model": "claude-opus-5", "usage": {"input_tokens": 12, "cache_read_input_tokens": 6000, …}}',
            help="JSON, JSON Lines, CSV, a stream, or what Python printed.",
        )
        if problem := st.session_state.get("usage_text_problem"):
            show.refusal(f"This cannot be audited: {problem}")
        st.form_submit_button("Add to the bill", key="usage_add", on_click=_take_paste)


def _take_paste() -> None:
    """Text that holds no usage stays in the box, to be corrected."""
    uploads, text = session().uploads, st.session_state["usage_text"].strip()
    st.session_state["usage_text_problem"] = ""
    if not text:
        return
    paste = Upload(uploads.free_name("Paste {}".format), text.encode(errors="replace"))
    try:
        combined([paste.read()], sources.catalog(), date.today())
    except InputError as error:
        if not isinstance(error, CannotTell):
            st.session_state["usage_text_problem"] = error.problem
            return
    uploads.add(paste)
    st.session_state["usage_text"] = ""


def uploaders() -> None:
    kinds: dict[str, Any] = {"Add files": True, "Add a folder": "directory"}
    for label, kind in kinds.items():
        key = f"usage_{'files' if kind is True else 'folder'}_{session().uploader_number}"
        st.file_uploader(label, key=key, accept_multiple_files=kind, on_change=_take_files, args=(key,), help=_FORMATS)


def _take_files(key: str) -> None:
    """Streamlit would keep its own copy until the session ends, so a file that is removed would not be gone."""
    now, context = session(), get_script_run_ctx()
    # The browser may report an uploader again, with the files that were already taken from it.
    files = [file for file in st.session_state.get(key) or () if isinstance(file, UploadedFile)]
    for file in files:
        now.uploads.add_file(file.name, file.getvalue())
        if context:
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
    if files:
        now.uploader_number += 1


def sample_button() -> None:
    def take() -> None:
        session().uploads.add(Upload(SAMPLE, sources.SAMPLE_LOG.read_bytes()))

    st.button("Try the simulated sample log", key="sample", type="primary", on_click=take)
