"""This workload on every current model."""

import streamlit as st

from cachecost.model import estimate
from cachecost.model.analysis.ranking import rank_models
from cachecost.ui import sources
from cachecost.ui.charts.models import models_chart
from cachecost.ui.views import assumptions, model_rows, phrases
from cachecost.ui.web import controls, navigation, show, state, toolbar

workspace, catalog = navigation.open_page(), sources.catalog()
scenario, current = workspace.scenario, catalog[workspace.scenario.model]
period = phrases.comparable_period(scenario, workspace.view.period)
models = list({model.id: model for model in [*catalog.current(scenario.priced_on), current]}.values())
providers = list(dict.fromkeys(model.provider for model in models))
wanted = [name.strip() for name in workspace.view.providers.lower().split(",")]
chosen = [name for name in providers if name.lower() in wanted]
ranking = rank_models(scenario, [model for model in models if not chosen or model.provider in chosen], current)

show.verdict(model_rows.verdict(ranking, current, period))
table = model_rows.table(ranking, period, scenario.batch)
st.session_state["providers"] = chosen
st.pills(
    "Providers",
    providers,
    selection_mode="multi",
    key="providers",
    help="Pick some to narrow the list.",
    on_change=lambda: state.edit("providers", ",".join(st.session_state["providers"])),
)
if controls.views("Show as", ["Table", "Chart"], "models_view") == "Table":
    show.sortable(table, "models", money_columns=slice(1, 3), wide_column="Flags")
else:
    show.chart(models_chart(ranking, current, period), "models_chart")
facts = [*assumptions.workload(estimate(scenario, catalog)), ("Prices", model_rows.basis(scenario, current))]
if ranking.too_small:
    facts.append(
        (
            "Left out",
            f"The prompt outgrows the context window of {', '.join(model.name for model in ranking.too_small)}",
        )
    )
show.facts(facts)
toolbar.copy_link()
