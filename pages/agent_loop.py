"""One task, call by call."""

from cachecost.model import estimate
from cachecost.model.analysis.loop.review import Loop, review_loop
from cachecost.ui import sources
from cachecost.ui.document import Document
from cachecost.ui.views import agent_loop
from cachecost.ui.web import live, loop_controls, navigation, show
from cachecost.ui.workspace import Workspace

workspace = navigation.open_page()


def reviewed(shown: Workspace) -> Loop:
    view, result = shown.view, estimate(shown.scenario, sources.catalog())
    return review_loop(result, view.compact_tokens, view.blocks_per_turn, view.tool_calls_per_turn)


def document(shown: Workspace, loop: Loop | None = None) -> Document:
    return agent_loop.document(loop or reviewed(shown), loop_controls.asked_about(shown.view), shown.selected_name)


loop = reviewed(workspace)
answer = document(workspace, loop)
with live.follow(document):
    show.document(answer, loop_controls.slots(workspace, loop, answer))
