"""The baseline beside the current scenario."""

import streamlit as st

from ...model import InputError
from ...model.analysis.before_after import before_after
from .. import sources
from ..views import before_after_text
from ..workspace import Workspace
from . import controls, show, state


def draw(workspace: Workspace) -> Workspace:
    """Gives the workspace to export: without its baseline, if that cannot be priced."""
    if not workspace.baseline:
        return workspace
    exported = workspace
    period = workspace.view.period
    try:
        found = before_after(workspace.baseline, workspace.scenario, sources.catalog())
    except InputError as error:
        show.alert(f"The baseline cannot be priced. {error}")
        exported = workspace._replace(baseline=None)
    else:
        show.verdict(before_after_text.verdict(found, period))
        if found.changes:
            show.tables(
                before_after_text.changes(found, period), before_after_text.bills(found, period), side_by_side=True
            )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls.box("title", "Optional")
        st.button("Back to the baseline", key="restore", on_click=state.use, args=(workspace.baseline,))
        st.button("Unpin", key="unpin", on_click=state.update, kwargs={"baseline": None})
    return exported
