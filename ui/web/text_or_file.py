"""A box to paste into, with an upload under it. Whichever was used last counts, and the page shows which."""

import streamlit as st

from ...readers.requests import MOST_BYTES
from . import show


def draw(name: str, placeholder: str, help: str, height: int) -> bytes:
    """The text stays in the session under `name`, and never enters the link."""
    uploads = f"{name} uploads"

    def forget_file() -> None:
        st.session_state[uploads] = st.session_state.get(uploads, 0) + 1  # an uploader is emptied by a new key

    text = st.text_area(
        name,
        height=height,
        key=name,
        persist_state="session",
        on_change=forget_file,
        placeholder=placeholder,
        help=help,
    )
    file = st.file_uploader(
        f"{name} as a file",
        key=f"{name} file {st.session_state.get(uploads, 0)}",
        max_upload_size=MOST_BYTES // 10**6,
        label_visibility="collapsed",
    )
    if file and text.strip():
        show.note("The file is used, not the text above it. Remove it, or edit the text, to go back.")
    return file.getvalue() if file else text.encode(errors="replace")
