"""Share and export."""

import streamlit as st

from . import state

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


def export() -> None:
    st.download_button("Save scenario", state.current().as_yaml, "scenario.yaml", on_click="ignore")
