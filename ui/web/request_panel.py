"""Two requests, pasted or uploaded: what the cache serves of the second, and what the rest costs."""

import streamlit as st

from ...model import InputError
from ...model.diff.changing_text import Rate
from ...model.diff.comparison import compare_requests, model_of
from ...model.diff.pair_cost import PairCost, can_price, price_pair
from ...model.diff.request import Request
from ...readers.requests import read_body, read_pair
from .. import sources
from ..document import Verdict
from ..views import diff_text, prompt_text
from . import navigation, show, state, text_or_file
from .reported_size import ReportedSize

_NAMES = ("First request", "Second request")
_INVITATION = Verdict(
    "Paste two consecutive requests to see how much of the second the cache serves.",
    "Anthropic Messages, OpenAI Chat and Responses, Gemini or Bedrock Converse. Their text is not stored and never enters the link.",
    is_neutral=True,
)


def draw() -> None:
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
    catalog, scenario = sources.catalog(), state.current().scenario
    # What is chosen here describes this pair, so another pair starts without it.
    size, model_key, rate_key = ReportedSize("pair", pair), f"pair model {hash(pair)}", f"pair rate {hash(pair)}"
    chosen, rate = st.session_state.get(model_key), st.session_state.get(rate_key)
    found = compare_requests(first, second, catalog, size.tokens, catalog[chosen] if chosen else None)
    cost, problem = None, ""
    try:
        cost = price_pair(found, scenario, catalog, Rate(rate) if rate else None) if can_price(found) else None
    except InputError as error:
        problem = f"These requests cannot be priced with your scenario. {error}"

    def inputs() -> None:
        if problem:
            show.alert(problem)
        columns = iter(st.columns(3))
        if not model_of(second, catalog):
            names = {model.id: model.name for model in catalog}
            with next(columns):
                _menu("Model", names, model_key, "Choose a model")
        if cost and cost.rate:
            names = {each.value: said.capitalize() for each, said in prompt_text.RATES.items()}
            with next(columns):
                _menu("How often it changes", names, rate_key, f"{names[cost.rate.value]} (assumed)")
        if found.model and not any(found.refusals):
            with next(columns):
                size.draw(found.second.tokens)

    show.document(diff_text.document(found, cost), {"inputs": inputs, "actions": lambda: _draw_actions(cost)})


def _menu(label: str, names: dict[str, str], key: str, placeholder: str) -> None:
    st.selectbox(
        label,
        list(names),
        None,
        names.__getitem__,
        key,
        placeholder=placeholder,
        persist_state="session",
    )


def _draw_actions(cost: PairCost | None) -> None:
    if cost:
        label = "Before and after in the calculator" if cost.repaired else "Open in the calculator"
        st.button(label, type="primary", key="price_pair", on_click=_open, args=(cost,))


def _fill_example() -> None:
    if not any(st.session_state.get(name, "").strip() for name in _NAMES):  # a paste can arrive with the click
        st.session_state.update(zip(_NAMES, sources.example_requests(), strict=True))


def _open(cost: PairCost) -> None:
    state.use(cost.as_sent.plan.scenario)
    if cost.repaired:
        state.update(scenario=cost.repaired.plan.scenario, baseline=state.current().workloads)
    navigation.go_to("calculator")
