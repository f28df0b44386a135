"""Does caching pay, and what should change?"""

from functools import cache, partial

import streamlit as st

from cachecost.model.analysis.review import Depth
from cachecost.ui import report, sources
from cachecost.ui.document import Document
from cachecost.ui.render import html
from cachecost.ui.views import calculator
from cachecost.ui.web import calculator_controls, live, navigation, show
from cachecost.ui.workspace import Workspace

catalog = sources.catalog()
workspace = navigation.open_page()
st.html(html.macros().masthead())
depth = Depth.DETAILS if any(map(show.is_open, calculator.NEED_DETAILS)) else Depth.RANGE
workspace, found = calculator_controls.reviewed(workspace, depth)
frame_depth = cache(partial(report.frame_depth, workspace, catalog))


def frame(moved: Workspace) -> Document:
    moved = moved._replace(baseline=workspace.baseline)  # which is empty if it cannot be priced
    return Document(calculator.answer(moved.review(catalog, frame_depth()), moved.view.period))


document = calculator.document(found, workspace.view.period, workspace.view.title)
with live.follow(frame):
    show.document(document, calculator_controls.slots(workspace, found))
