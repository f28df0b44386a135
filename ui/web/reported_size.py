"""The provider's own count of one prompt. It belongs to that text, so another text starts without it."""

import streamlit as st

from ...model import InputError
from ..workspace import View
from . import show

_FIELD = View.fields()["reported_tokens"]


class ReportedSize:
    def __init__(self, name: str, text: bytes) -> None:
        self.key, self.problem = f"{name} size {hash(text)}", ""
        self.tokens: int | None = None
        try:
            self.tokens = _FIELD.clean(st.session_state.get(self.key, ""))
        except InputError as error:
            self.problem = error.problem

    def draw(self, estimate: float) -> None:
        st.text_input(
            "The provider's count (tokens)",
            key=self.key,
            persist_state="session",
            placeholder=f"about {estimate:,.0f}",
            autocomplete="off",
            help="The size of the whole prompt in the response's usage, cached tokens included. Estimates are scaled to it.",
        )
        if self.problem:
            show.refusal(self.problem)
