"""The row of buttons under a verdict: what it offers to change, and then sharing it."""

from collections.abc import Sequence
from typing import NamedTuple

import streamlit as st

from .. import sources
from ..document import Document
from ..form import Button
from ..render.templates import asset, template
from . import bridge, state, toolbar


class Link(NamedTuple):
    """It opens in a new tab."""

    text: str
    address: str
    help: str


def draw(document: Document, stem: str, buttons: Sequence[Button], link: Link | None = None) -> None:
    """The first button is the main one. They go over the bridge, which loses no click to a busy server."""
    workspace, address = state.current(), st.context.url or sources.LOCAL_ADDRESS
    with st.container(horizontal=True, gap="xsmall"):
        if buttons:
            markup = template("web/offers.html.jinja").render(style=asset("web/offers.css"), buttons=buttons, link=link)
            bridge.region(markup, "offers", width="content")
        toolbar.exports(lambda: document._replace(link=workspace.link(address)), stem, has_link=True)
