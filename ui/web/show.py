"""The pieces that pages are built from. All text is escaped here, so users' text stays text."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path

import pandas as pd
import streamlit as st

from ...model.diff.text_change import Excerpt
from .. import palette
from ..document import Chart, Verdict
from ..figures import Figure
from ..table import Table, printable
from . import state

_HEAD_START = 0.025  # seconds
_COLOURS = f":root {{ --cached: {palette.CACHED}; --loss: {palette.LOSS}; }}"
STYLE = f"<style>{_COLOURS}{(Path(__file__).parent / 'style.css').read_text()}</style>"
# Drawn here because Streamlit fetches its named icons from another host.
ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">'
    f'<path d="M1 2h14v3H1z" fill="{palette.FRESH}"/><path d="M1 6.5h9v3H1z" fill="{palette.WRITE}"/>'
    f'<path d="M1 11h4v3H1z" fill="{palette.READ}"/></svg>'
)


def verdict(found: Verdict, section: str = "") -> None:
    """The page's own answer, or with `section` the answer of one part of it."""
    tag, style = "h3" if section else "h1", "cc-verdict loss" if found.is_loss else "cc-verdict"
    detail = f"<p>{escape(found.detail)}</p>" if found.detail else ""
    st.html(f'{_heading(section)}<div class="{style}"><{tag}>{escape(found.headline)}</{tag}>{detail}</div>')


@contextmanager
def head_start() -> Iterator[None]:
    """Wraps the work between a page's verdict and the rest of it.

    Elements that arrive together are drawn together. Holding the rest back briefly lets the browser paint the
    verdict on its own, about 30 ms sooner, while the rest is being worked out.
    """
    until = time.perf_counter() + _HEAD_START * state.is_answering_input()
    time.sleep(0.001)  # lets the server's other thread send the verdict
    yield
    time.sleep(max(0, until - time.perf_counter()))


def title(text: str) -> None:
    st.html(f'<p class="cc-title">{escape(text)}</p>')


def heading(text: str) -> None:
    st.html(_heading(text))


def _heading(text: str) -> str:
    return f'<h2 class="cc-heading">{escape(text)}</h2>' if text else ""


def tables(*found: Table, side_by_side: bool = False) -> None:
    """Each under its title."""
    sections = "".join(f"<section>{_heading(each.title)}{each.html()}</section>" for each in found if each.rows)
    st.html(f'<div class="cc-pair">{sections}</div>' if side_by_side else sections)


def difference(found: Excerpt) -> None:
    before, first, second, after = (escape(printable(text.replace("\n", "↵"))) for text in found)
    lines = (
        f"<dt>{name}</dt><dd><code>{before}<mark>{text or '∅'}</mark>{after}</code></dd>"
        for name, text in (("First", first), ("Second", second))
    )
    st.html(f'<dl class="cc-facts">{"".join(lines)}</dl>')


def table(found: Table) -> None:
    st.html(found.html())


def sortable(found: Table, key: str, money_columns: slice, wide_column: str) -> None:
    frame = pd.DataFrame(
        [[cell.value if isinstance(cell, Figure) else cell for cell in row] for row in found.rows],
        columns=list(found.columns),
    )
    style = "$%.6f" if (frame.iloc[:, money_columns] < 1).any(axis=None) else "dollar"
    formats = {name: st.column_config.NumberColumn(format=style) for name in found.columns[money_columns]}
    formats[wide_column] = st.column_config.TextColumn(width=290)
    st.dataframe(frame, hide_index=True, height=470, column_config=formats, key=key, alt=found.title)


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
