"""This workload on other models and platforms."""

from functools import partial

import streamlit as st

from cachecost.model import InputError
from cachecost.model.analysis.models.peers import peers
from cachecost.model.analysis.models.ranking import rank_models
from cachecost.model.analysis.models.token_scale import read_ratios
from cachecost.model.plan import resolved
from cachecost.ui import sources
from cachecost.ui.views import models, phrases
from cachecost.ui.web import model_list, navigation, show, toolbar

workspace, catalog = navigation.open_page(), sources.catalog()
scenario, current = resolved(workspace.scenario, catalog)
view, period = workspace.view, phrases.comparable_period(scenario, workspace.view.period)
try:
    ratios, problem = read_ratios(view.token_ratios), ""
except InputError as error:
    ratios, problem = [], error.problem
ranking = rank_models(scenario, current, peers(catalog, current, scenario.priced_on, view.providers), ratios)
workload = workspace.selected_name
link = workspace.link(st.context.url or sources.LOCAL_ADDRESS)
export = partial(models.document, ranking, period, workload, view.title, link)

st.html(model_list.STYLE)
show.document(
    models.page(ranking, period, workload, problem),
    {
        "peers": model_list.draw_peers,
        "bars": partial(model_list.draw_bars, ranking, period),
        "ratios": partial(model_list.draw_ratios, ranking),
        "toolbar": partial(toolbar.exports, export, "cachecost-models", has_link=True),
    },
)
