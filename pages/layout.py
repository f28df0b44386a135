"""What the order of the prompt costs, and where two real requests part."""

import streamlit as st

from cachecost.model.analysis.layout_search import review_layout
from cachecost.ui import sources
from cachecost.ui.views import layout
from cachecost.ui.web import controls, layout_editor, navigation, request_panel, show, state

workspace = navigation.open_page()
scenario, model = workspace.scenario, sources.catalog()[workspace.scenario.model]


def draw_layout() -> None:
    review = review_layout(scenario, model)

    def apply() -> None:
        if review.best is not review.current:
            st.button(
                "Use the best layout",
                type="primary",
                key="use_best",
                on_click=state.use,
                args=(review.best.plan.scenario,),
            )

    show.document(layout.document(review, workspace.view.period), {"apply": apply})
    layout_editor.draw(scenario.prompt, model)


VIEWS = ["Layout", "Compare two requests"]
if controls.views("Show", VIEWS, "layout_view") == VIEWS[0]:
    draw_layout()
else:
    request_panel.draw()
