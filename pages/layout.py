"""What the order of the prompt costs, and where two real requests part."""

from functools import partial

from cachecost.model import InputError
from cachecost.ui import sliders
from cachecost.ui.document import Document
from cachecost.ui.views import layout
from cachecost.ui.web import controls, layout_buttons, layout_editor, live, navigation, request_panel, show
from cachecost.ui.workspace import Workspace

VIEWS = ["Layout", "Compare two requests"]
workspace = navigation.open_page()
reviewed = layout_buttons.reviewer()


def document(shown: Workspace) -> Document:
    return layout.document(reviewed(shown), shown.view.period, shown.selected_name)


def draw_layout() -> None:
    review, problem = None, None
    try:
        review, answer = reviewed(workspace), document(workspace)
    except InputError as error:
        answer = layout.unpriced(sliders.unpriced(problem := error))
    slots = {
        "apply": partial(layout_buttons.draw, review, answer),
        "editor": partial(layout_editor.draw, workspace.scenario, problem),
    }
    with live.follow(document):
        show.document(answer, slots)


if controls.views("Show", VIEWS, "layout_view") == VIEWS[0]:
    draw_layout()
else:
    request_panel.draw()
