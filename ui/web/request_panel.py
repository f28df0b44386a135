"""Two requests, pasted or uploaded: what the cache serves of the second, and what the rest costs."""

import streamlit as st

from ...model import InputError
from ...model.diff.comparison import compare_requests, model_of
from ...model.diff.request import Request
from ...readers.requests import read_body, read_pair
from .. import sources
from ..document import Verdict
from ..views import diff_text
from . import show, state, text_or_file
from .reported_size import ReportedSize

_NAMES = ("First request", "Second request")
_INVITATION = Verdict(
    "Paste two consecutive requests to see how much of the second the cache serves.",
    "Anthropic Messages, OpenAI Chat and Responses, Gemini or Bedrock Converse. Their text is not stored and never enters the link.",
    is_neutral=True,
)


def draw(on_priced: object = None) -> None:
    answer = st.container()
    bodies = []
    for column, name in zip(st.columns(2), _NAMES, strict=True):
        with column:
            bodies.append(
                (name, text_or_file.draw(name, '{"model": …, "messages": […]}', "The JSON body, as it was sent.", 230))
            )
    given = [(name, data) for name, data in bodies if data.strip()]
    with answer:
        try:
            if len(given) == len(bodies):
                _draw_answer(*read_pair(*bodies), pair=b"".join(data for _, data in bodies))
            elif given:
                read_body(*given[0])
                missing = next(name for name in _NAMES if name != given[0][0])
                show.verdict(_INVITATION._replace(headline=f"Now paste the {missing.lower()}."))
            else:
                show.verdict(_INVITATION)
                st.button("Try an example", on_click=_fill_example)
        except InputError as error:
            show.alert(f"{error.field} {error.problem}")


def _draw_answer(first: Request, second: Request, pair: bytes) -> None:
    catalog = sources.catalog()
    # What is chosen here describes this pair, so another pair starts without it.
    size, model_key = ReportedSize("pair", pair), f"pair model {hash(pair)}"
    chosen = st.session_state.get(model_key)
    found = compare_requests(first, second, catalog, size.tokens, catalog[chosen] if chosen else None)

    def inputs() -> None:
        columns = iter(st.columns(3))
        if not model_of(second, catalog):
            names = {model.id: model.name for model in catalog}
            with next(columns):
                _menu("Model", names, model_key, "Choose a model")
        if found.model and not any(found.refusals):
            with next(columns):
                size.draw(found.second.tokens)

    show.document(diff_text.document(found), {"inputs": inputs})


def _menu(label: str, names: dict[str, str], key: str, placeholder: str) -> None:
    st.selectbox(
        label,
        list(names),
        None,
        names.__getitem__,
        key,
        on_change=state.touch,
        placeholder=placeholder,
        persist_state="session",
    )


def _fill_example() -> None:
    state.touch()
    for name, body in zip(_NAMES, sources.example_requests(), strict=True):
        if not st.session_state.get(name, "").strip():  # a paste can arrive together with the click
            st.session_state[name] = body
