"""Two requests, pasted or uploaded. Their text stays in the session and never enters the link."""

from collections.abc import Callable

import streamlit as st

from ...model import InputError
from ...model.analysis.layout import within_limit
from ...model.analysis.switching import on_model
from ...model.diff.divergence import Comparison, compare_requests
from ...model.diff.request_layout import layout_from
from ...readers.requests import MOST_BYTES, read_pair
from .. import sources
from ..document import Verdict
from ..views import diff_text
from . import controls, show, state

_NAMES = ("First request", "Second request")
_INVITATION = Verdict(
    "Paste two consecutive requests to see where the cache breaks.",
    "Anthropic Messages, OpenAI Chat and Responses, Gemini or Bedrock Converse. Their text is not stored and never enters the link.",
)


def draw(on_priced: Callable[[], None]) -> None:
    answer = st.container()
    bodies = []
    for column, name in zip(st.columns(2), _NAMES, strict=True):
        text = column.text_area(
            name,
            height=230,
            key=name,
            persist_state="session",
            on_change=state.touch,
            placeholder='{"model": …, "messages": […]}',
            help="The JSON body, as it was sent.",
        )
        file = column.file_uploader(
            f"{name} as a file",
            key=f"{name} file",
            max_upload_size=MOST_BYTES // 10**6,
            on_change=state.touch,
            label_visibility="collapsed",
        )
        bodies.append((name, file.getvalue() if file else text.strip(" ").encode(errors="replace")))
    with answer:
        if not all(data.strip() for _, data in bodies):
            show.verdict(_INVITATION)
            st.button("Try an example", on_click=_fill_example)
            return
        try:
            found = compare_requests(*read_pair(*bodies), sources.catalog(), state.current().view.reported_tokens)
        except InputError as error:
            show.alert(f"{error.field} {error.problem}")
            return
        show.verdict(diff_text.verdict(found))
        if found.divergence:
            show.difference(found.divergence.excerpt)
        left, right = st.columns(2, vertical_alignment="center")
        left.button("Price it as a layout", type="primary", key="price_pair", on_click=_price, args=(found, on_priced))
        with right:
            controls.box("reported_tokens", f"{found.total_tokens:,}")


def _fill_example() -> None:
    state.touch()
    st.session_state.update(zip(_NAMES, sources.example_requests(), strict=True))


def _price(found: Comparison, on_priced: Callable[[], None]) -> None:
    scenario = state.current().scenario
    model = sources.catalog()[scenario.model]
    if found.model and found.model is not model:
        scenario, model = on_model(scenario, found.model, model), found.model
    state.update(scenario=scenario, layout=within_limit(layout_from(found, model), scenario, model))
    on_priced()
