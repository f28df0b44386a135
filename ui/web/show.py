"""The pieces that pages are built from. All text is escaped here, so users' text stays text."""

from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path

import pandas as pd
import streamlit as st

from .. import palette
from ..charts.base import Chart
from ..summary import Verdict
from ..table import Table
from . import state

_COLOURS = f":root {{ --cached: {palette.CACHED}; --loss: {palette.LOSS}; }}"
STYLE = f"<style>{_COLOURS}{(Path(__file__).parent / 'style.css').read_text()}</style>"
# Drawn here because Streamlit fetches its named icons from another host.
ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">'
    f'<path d="M1 2h14v3H1z" fill="{palette.FRESH}"/><path d="M1 6.5h9v3H1z" fill="{palette.WRITE}"/>'
    f'<path d="M1 11h4v3H1z" fill="{palette.READ}"/></svg>'
)


def verdict(found: Verdict, *, main: bool = True) -> None:
    tag = "h1" if main else "h3"
    detail = f"<p>{escape(found.detail)}</p>" if found.detail else ""
    st.html(
        f'<div class="cc-verdict{" loss" * found.is_loss}" role="status"><{tag}>{escape(found.headline)}</{tag}>{detail}</div>'
    )


def heading(text: str) -> None:
    st.html(f'<h2 class="cc-heading">{escape(text)}</h2>')


def table(found: Table, *, titled: bool = False) -> None:
    st.html(f'<h2 class="cc-heading">{escape(found.title)}</h2>' * titled + found.html())


def facts(pairs: Iterable[tuple[str, str]]) -> None:
    rows = "".join(f"<dt>{escape(name)}</dt><dd>{escape(text)}</dd>" for name, text in pairs)
    st.html(f'<dl class="cc-facts">{rows}</dl>')


def note(text: str) -> None:
    st.html(f'<p class="cc-note">{escape(text)}</p>')


def alert(text: str, items: Iterable[object] = ()) -> None:
    listed = "".join(f"<li>{escape(str(item))}</li>" for item in items)
    st.html(f'<div class="cc-alert" role="alert">{escape(text)}{f"<ul>{listed}</ul>" if listed else ""}</div>')


def refusal(text: str) -> None:
    st.html(f'<p class="cc-refusal" role="alert">{escape(text)}</p>')


def chart(found: Chart, key: str) -> None:
    st.vega_lite_chart(pd.DataFrame(found.rows), found.spec, width="stretch", key=key, alt=found.description)


def fold(title: str) -> Iterator[None]:
    """`for _ in fold(title):` runs its body inside an expander, and only while that is open."""
    expander = st.expander(title, key=f"fold_{title}", on_change=state.touch)
    if expander.open:
        with expander:
            yield
