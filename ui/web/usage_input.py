"""Usage from a paste, an upload or the sample. It is read once, and held only in this session's memory."""

import io
from collections.abc import Sequence
from datetime import date
from typing import BinaryIO, NamedTuple

import streamlit as st

from ...model import InputError
from ...model.audit.audit import Audit, audit
from ...model.audit.billing import NO_MODEL
from ...model.audit.log import Log
from ...readers.logs import combined, read_stream
from .. import sources
from ..charts.usage import gaps_chart, time_chart
from ..document import Chart
from . import state

_UPLOADS = ("usage_files", "usage_folder")


class Loaded(NamedTuple):
    log: Log
    audit: Audit
    charts: list[Chart]
    is_sample: bool


def loaded() -> Loaded | None:
    """Reads whatever was given last. Raises `InputError` if it holds no usage."""
    if (source := st.session_state.get("usage_source")) is not None:
        try:
            st.session_state["usage"] = _audited(_read(_streams(source)), source == "sample")
        except InputError as error:
            st.session_state["usage"] = InputError(*error.args)  # without the traceback, which holds the upload
        del st.session_state["usage_source"]
    found: Loaded | InputError | None = st.session_state.get("usage")
    if isinstance(found, InputError):
        raise InputError(*found.args)
    return found


def draw() -> None:
    paste, files = st.columns(2, gap="large")
    paste.text_area(
        "Paste a response, a usage object or log lines",
        key="usage_text",
        height=215,
        persist_state="session",
        on_change=_choose,
        args=("usage_text",),
        placeholder='{"model": "claude-opus-5", "usage": {"input_tokens": 12, "cache_read_input_tokens": 6000, …}}',
        help="Anthropic, OpenAI, Gemini, Bedrock, DeepSeek or OpenRouter, as JSON, JSON Lines or CSV.",
    )
    with files:
        formats = "Responses, Claude Code and Codex logs, Console and OpenRouter exports or a plain CSV; gzip is fine."
        st.file_uploader(
            "Or drop in files",
            key=_UPLOADS[0],
            accept_multiple_files=True,
            on_change=_choose,
            args=(_UPLOADS[0],),
            help=formats,
        )
        st.file_uploader(
            "Or a whole folder",
            key=_UPLOADS[1],
            accept_multiple_files="directory",
            on_change=_choose,
            args=(_UPLOADS[1],),
            help=formats,
        )


def sample_button() -> None:
    st.button("Try the simulated sample log", key="sample", type="primary", on_click=_choose, args=("sample",))


def model_for_unnamed(found: Loaded) -> None:
    if NO_MODEL in found.audit.unpriced or st.session_state.get("usage_model"):
        names = {model.id: model.name for model in sources.catalog()}
        st.selectbox(
            "Model for records that name none",
            list(names),
            None,
            names.__getitem__,
            key="usage_model",
            on_change=_reprice,
            args=(found,),
            persist_state="session",
            help="A bare usage object does not say which model it came from.",
        )


def _choose(source: str) -> None:
    state.touch()
    st.session_state.pop("usage", None)
    st.session_state.pop("usage_model", None)
    if source == "sample" or st.session_state[source]:
        st.session_state["usage_source"] = source


def _reprice(found: Loaded) -> None:
    state.touch()
    st.session_state["usage"] = _audited(found.log, found.is_sample)


def _streams(source: str) -> Sequence[tuple[str, BinaryIO, int]]:
    if source in _UPLOADS:
        return [(file.name, file, file.size) for file in st.session_state.get(source, [])]
    data = sources.SAMPLE_LOG.read_bytes() if source == "sample" else st.session_state[source].encode(errors="replace")
    return [("The pasted text", io.BytesIO(data), len(data))]


def _read(streams: Sequence[tuple[str, BinaryIO, int]]) -> Log:
    total, done, bar = sum(size for *_, size in streams), 0, st.empty()

    def advance(size: int) -> None:
        nonlocal done
        done += size
        if total > 5_000_000:
            bar.progress(min(1.0, done / total), f"Reading… {done / 1e6:,.0f} of {total / 1e6:,.0f} MB")

    logs = []
    for name, stream, _ in streams:
        stream.seek(0)
        logs += read_stream(stream, name, advance)
    bar.empty()
    return combined(logs)


def _audited(log: Log, is_sample: bool) -> Loaded:
    catalog, unnamed = sources.catalog(), st.session_state.get("usage_model")
    found = audit(log, catalog, date.today(), catalog[unnamed] if unnamed else None)
    return Loaded(log, found, [chart for chart in (time_chart(found), gaps_chart(found)) if chart], is_sample)
