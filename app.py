"""Streamlit entry: navigation, the page, and the scenario sidebar."""

import streamlit as st

from cachecost.model import InputError
from cachecost.ui import sources
from cachecost.ui.web import navigation, notices, show, sidebar, state

st.set_page_config(page_icon=show.ICON, layout="wide", initial_sidebar_state=320)
page = navigation.choose_page()
st.html(show.STYLE)
try:
    catalog = sources.catalog()
except InputError as error:
    show.alert(f"Your catalog file has a fault. {error}")
    st.stop()
state.read_address()

# The answer is sent before the controls, so that it is the first thing to change.
try:
    notices.bad_values()
    notices.changed_prices(catalog[state.current().scenario.model])
    navigation.run(page)
except InputError as error:
    show.alert(f"This cannot be priced. {error}")
with st.sidebar:
    sidebar.draw(has_own_prompt=bool(state.current().scenario.blocks))
state.write_address()
