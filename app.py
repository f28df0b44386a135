"""Streamlit entry: navigation, the page, and the scenario sidebar."""

import streamlit as st

from cachecost.model import InputError
from cachecost.ui import sources
from cachecost.ui.web import answers, privacy


def draw() -> None:
    from cachecost.ui.web import (  # these need a running app
        actions,
        bridge,
        live,
        navigation,
        notices,
        show,
        sidebar,
        state,
    )

    st.set_page_config(page_icon=show.ICON, layout="wide", initial_sidebar_state=330)
    page = navigation.choose_page()
    st.html(show.STYLE)
    try:
        sources.catalog()
    except InputError as error:
        show.alert(f"Your catalog file has a fault. {error}")
        st.stop()
    is_first_run = state.start(prefers_blocks=page.url_path == "layout")
    with st.container(key="bridge"):  # out of sight, and ahead of anything whose place may change
        bridge.begin(actions.handle)
        closing = st.container()

    needs = navigation.Needs(page.url_path)

    def finish(problem: InputError | None = None) -> None:
        """After the answer, so that the answer is the first thing to change."""
        if needs.sidebar:
            with needs.sidebar:
                sidebar.draw(needs.unused, problem)
        if not is_first_run:  # page.js does it then
            state.write_address()
        with closing:
            bridge.end(live.bases(state.current()))

    try:
        navigation.run(page, needs)
    except InputError as error:
        notices.unpriced(error)
        finish(error)
    except Exception:
        finish()  # the controls stay, so that the input which led here can be changed
        raise
    else:
        finish()


if __name__ == "__main__":
    draw()
else:  # `streamlit run` imports this file once, for the guards that must stand before the first connection
    app = st.App(__file__, routes=answers.ROUTES, lifespan=privacy.lifespan, middleware=privacy.MIDDLEWARE)
