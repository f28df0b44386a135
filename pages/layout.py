"""What the order of the prompt costs, and where two real requests part."""

import streamlit as st

from cachecost.model import InputError
from cachecost.model.analysis.layout import for_calculator, shares, within_limit
from cachecost.model.analysis.layout_search import Review, review_layout
from cachecost.ui import sources
from cachecost.ui.charts.layout import layout_chart
from cachecost.ui.views import layout_text, summary
from cachecost.ui.web import controls, layout_editor, navigation, request_panel, show, state, toolbar

workspace = navigation.open_page()
scenario, model = workspace.scenario, sources.catalog()[workspace.scenario.model]
blocks = workspace.layout or sources.layout_preset("timestamp-first", scenario)
period = summary.comparable_period(scenario, workspace.view.period)


def use_preset() -> None:
    state.update(
        layout=within_limit(sources.layout_preset(st.session_state["layout_preset"], scenario), scenario, model)
    )


def send_to_calculator(review: Review) -> None:
    state.update(scenario=for_calculator(review.current), layout=blocks)
    navigation.go_to("calculator")


def compare_in_calculator(review: Review) -> None:
    title = (
        f"Move “{review.culprit.name[:100]}”"
        if review.culprit and layout_text.keeps_ttls(review)
        else "Use the best prompt layout"
    )
    before, after = for_calculator(review.current), for_calculator(review.best)
    state.update(scenario=after, baseline=before, layout=blocks, view=workspace.view.replace(title=title))
    navigation.go_to("calculator")


def draw_review(review: Review) -> None:
    show.verdict(layout_text.verdict(review, period))
    if not workspace.layout:
        show.note(
            "An example: your scenario's prompt with a timestamp on top. Edit the blocks below, or pick another example."
        )
    layouts = {"Now": review.current} | ({} if review.best is review.current else {"Best": review.best})
    split = {title: shares(priced) for title, priced in layouts.items()}
    tables = [layout_text.table(title, priced, split[title], period) for title, priced in layouts.items()]
    facts = layout_text.facts(review, scenario, blocks)
    show.chart(layout_chart(split), "layout_bars")
    show.tables(*tables, side_by_side=True)
    show.facts(facts)


VIEWS = ["Layout", "Compare two requests"]
if controls.views("Show", VIEWS, "layout_view") != VIEWS[0]:
    request_panel.draw(on_priced=lambda: st.session_state.update(layout_view=VIEWS[0]))
else:
    review = None
    try:
        review = review_layout(blocks, scenario, model)
        draw_review(review)
    except InputError as error:
        show.alert(f"This layout cannot be priced. {error}")
    with st.container(horizontal=True):
        if review and review.best is not review.current:
            st.button(
                "Use the best layout",
                type="primary",
                key="use_best",
                on_click=state.update,
                kwargs={"layout": review.best.blocks},
            )
            st.button(
                "Before and after",
                key="compare",
                on_click=compare_in_calculator,
                args=(review,),
                help="Both layouts in the calculator, ready to export.",
            )
        if review:
            st.button(
                "Send to calculator",
                key="send",
                on_click=send_to_calculator,
                args=(review,),
                help="The calculator has one breakpoint, so it gets the scenario with the nearest bill.",
            )
        st.menu_button(
            "Example layouts",
            list(sources.LAYOUTS),
            format_func=sources.LAYOUTS.__getitem__,
            key="layout_preset",
            on_click=use_preset,
        )
        toolbar.copy_link()
    show.heading("Blocks, from the top of the prompt")
    layout_editor.draw(blocks, model)
