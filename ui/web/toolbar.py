"""Share and export."""

from typing import Any

import streamlit as st

from .. import sources
from ..render.files import MEDIA_TYPES
from ..report import Report
from ..workspace import Workspace
from . import controls, state

_FILES = {"svg": "Card SVG", "pdf": "Card PDF", "md": "Markdown", "csv": "Tables CSV"}

# Browsers offer the clipboard API on localhost and HTTPS only; a team's plain-HTTP server needs the older command.
_COPY_LINK = """
<button class="cc-copy" aria-live="polite">Copy link</button>
<script>
document.querySelector(".cc-copy").onclick = async ({currentTarget: button}) => {
  if (navigator.clipboard) await navigator.clipboard.writeText(location.href);
  else {
    const box = Object.assign(document.createElement("textarea"), {value: location.href});
    button.after(box); box.select(); document.execCommand("copy"); box.remove(); button.focus();
  }
  button.textContent = "Copied";
  setTimeout(() => button.textContent = "Copy link", 1500);
};
</script>
"""


def copy_link() -> None:
    st.html(_COPY_LINK, width="content", unsafe_allow_javascript=True)


def draw(workspace: Workspace) -> None:
    """A file is made only when its button is clicked."""
    address, catalog = st.context.url or sources.LOCAL_ADDRESS, sources.catalog()

    def download(label: str, suffix: str, **style: Any) -> None:
        def data() -> bytes:
            return Report.of(workspace, catalog, address).render(suffix)

        st.download_button(
            label, data, f"cachecost.{suffix}", MEDIA_TYPES[suffix], key=f"export_{suffix}", on_click="ignore", **style
        )

    with st.container(horizontal=True, gap="xsmall"):
        copy_link()
        download("Save card", "png", help="A one-page PNG for a 16:9 slide.")
        more = st.popover("Export", key="export", on_change=state.touch)
        pin = "Pin again" if workspace.baseline else "Pin as baseline"
        st.button(
            pin,
            key="pin",
            on_click=lambda: state.update(baseline=state.current().workloads),
            help="Then change anything, to see before and after.",
        )
    if more.open:
        with more:
            with st.container(horizontal=True, gap="xsmall"):
                for suffix, label in _FILES.items():
                    download(label, suffix)
                st.download_button("Scenario YAML", workspace.as_yaml, "scenario.yaml", on_click="ignore")
            if not workspace.baseline:  # with one, the title stands beside the comparison
                controls.box("title", "Optional")
            st.code(Report.of(workspace, catalog, address).markdown(), "markdown", height=170)
