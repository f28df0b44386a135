"""Does caching pay?"""

import streamlit as st

from cachecost.ui import sources
from cachecost.ui.views import calculator
from cachecost.ui.web import navigation, show, state, toolbar

workspace = navigation.open_page()
found = workspace.review(sources.catalog())


def apply() -> None:
    if (advice := found.advice[found.selected]).recommended is not advice.current:
        st.button("Apply", type="primary", key="apply", on_click=state.use, args=(advice.recommended.scenario,))


document = calculator.document(found, workspace.view.period, workspace.view.title)
show.document(document, {"apply": apply, "toolbar": lambda: toolbar.draw(workspace)})
