"""The buttons under the layout's verdict. Each works from the inputs as they are when it is pressed."""

from collections.abc import Callable
from functools import lru_cache

import streamlit as st

from ...model import Catalog, InputError, Scenario
from ...model.analysis.layout.review import LayoutReview, review_layout
from .. import sources
from ..document import Document
from ..form import Button
from ..views.layout_verdict import instruction
from ..workspace import Workspace
from . import offers, state
from .state import Notice

_REVIEWS_KEPT = 100  # more than a slider has stops


def reviewer() -> Callable[[Workspace], LayoutReview]:
    """The session keeps its latest reviews, so a slider is released on one that its frames have already made."""
    kept = st.session_state.setdefault("layout_reviews", lru_cache(_REVIEWS_KEPT)(_review))
    return lambda workspace: kept(workspace.scenario, sources.catalog())


def _review(scenario: Scenario, catalog: Catalog) -> LayoutReview:
    return review_layout(scenario, catalog[scenario.model])


def draw(review: LayoutReview | None, document: Document) -> None:
    buttons, link = [], None
    if review and review.edit:
        buttons.append(Button("Make this edit", "layout_edit", instruction(review.edit)))
    if review and review.best is not review.current:
        buttons.append(Button("Use the best layout", "layout_best"))
        link = offers.Link(
            "Before and after",
            _comparison(state.current(), review.best.plan.scenario).link("./"),
            "Opens the calculator in a new tab, with your layout against the best one. Yours stays as it is here.",
        )
    offers.draw(document, "prompt-layout", buttons, link)


def _comparison(workspace: Workspace, best: Scenario) -> Workspace:
    titled = workspace.view.replace(title=workspace.view.title or "Use the best prompt layout")
    return workspace.with_scenario(best)._replace(baseline=workspace.workloads, view=titled)


def _review_now() -> LayoutReview | None:
    try:
        return reviewer()(state.current())
    except InputError:
        return None  # the page says why


def make_edit(said: str) -> None:
    """Only the edit that was on show, so that a double click makes one."""
    if (review := _review_now()) and review.edit and instruction(review.edit) == said:
        _use(review.edit.result.plan.scenario, f"Done: {said[0].lower()}{said[1:]}.")


def use_best() -> None:
    if (review := _review_now()) and review.best is not review.current:
        _use(review.best.plan.scenario, "This is the best layout.")


def _use(scenario: Scenario, said: str) -> None:
    state.change_subject(state.current().with_scenario(scenario), Notice(said, offers_undo=True))
