"""The scenario's controls: the few that matter on show, the rest folded away."""

import streamlit as st

from ...model import InputError, Model, estimate
from ...model.catalog.schema import Ttl
from ...model.scenario.units import show_duration, show_share
from .. import sources
from ..figures import percent
from ..views.phrases import ttl_label
from . import controls, show, state

_MAIN_SLIDERS = ("prefix_tokens", "volatile_tokens", "output_tokens", "calls_per_task", "tasks_per_day")


def draw(has_own_prompt: bool) -> None:
    """`has_own_prompt` greys out the token counts, on a page that takes them from a layout."""
    scenario, catalog = state.current().scenario, sources.catalog()
    st.menu_button(
        "Start from an example",
        list(sources.PRESETS),
        format_func=sources.PRESETS.__getitem__,
        key="preset",
        on_click=_use_preset,
        width="stretch",
    )
    model = catalog.get(scenario.model)
    offered = [*catalog.current(scenario.priced_on), *filter(None, [model])]
    controls.menu("model", {each.id: each.name for each in offered}, model.id if model else None)
    for name in _MAIN_SLIDERS:
        controls.slider(name, applies=not (has_own_prompt and name in ("prefix_tokens", "volatile_tokens")))
    controls.slider("call_gap", applies=scenario.calls_per_task > 1)
    controls.slider("burst_every")
    if scenario.calls_per_task > 1:
        controls.slider("history_tokens")
    if model:
        _cache(model)
    _hit_rate()
    if fold := show.fold("Hours, tenants and pauses"):
        with fold:
            for name in (
                "active_hours",
                "prefixes",
                "pause_share",
                "pause_median",
                "burst_length",
                "fan_out",
            ):
                controls.slider(name)
            controls.box("pause_spread")
            controls.box("days_per_month")
    if fold := show.fold("Strategy"):
        with fold:
            _strategy(model)
    if fold := show.fold("Prices"):
        with fold:
            controls.day("priced_on")
            for name in ("input_price", "output_price", "read_price", "write_price", "min_tokens"):
                controls.box(name, "catalog")
            controls.box("discount")
            controls.switch("batch")
    if fold := show.fold("Open a scenario file"):
        with fold:
            st.file_uploader(
                "Scenario file",
                ["yaml", "yml"],
                key="scenario_file",
                on_change=_open_file,
                max_upload_size=1,
                help="A YAML file saved from Export.",
            )


def _use_preset() -> None:
    state.update(workloads=sources.example(st.session_state["preset"]).workloads, selected=0)
    state.update(baseline=(), view=state.current().view.replace(title=""))  # they described the old scenario


def _open_file() -> None:
    state.touch()
    if file := st.session_state["scenario_file"]:
        state.open_file(file.getvalue(), file.name)


def _chosen_ttl(model: Model) -> Ttl:
    return model.find_ttl(state.current().scenario.ttl) or model.ttl(None)


def _cache(model: Model) -> None:
    ttl = _chosen_ttl(model)
    controls.segments("ttl", list(model.ttls), ttl.name, lambda name: ttl_label(model.ttls[name]), width="stretch")
    if ttl.adjustable:
        controls.box("lifetime", show_duration(ttl.lifetime))
    if ttl.best_effort:
        controls.box("miss_rate", show_share(ttl.miss_rate))


def _hit_rate() -> None:
    is_set = state.current().scenario.hit_rate is not None
    st.session_state["hit_source"] = "Set" if is_set else "From traffic"
    st.segmented_control(
        "Hit rate",
        ["From traffic", "Set"],
        key="hit_source",
        required=True,
        on_change=_choose_hit_source,
        width="stretch",
        help="Derive the hit rate from the traffic, or set one that you measured.",
    )
    if is_set:
        controls.slider("hit_rate")


def _choose_hit_source() -> None:
    try:
        derived = round(estimate(state.current().scenario, sources.catalog()).hit_rate, 4)
    except InputError:
        derived = 0.9
    state.edit("hit_rate", derived if st.session_state["hit_source"] == "Set" else None)


def _strategy(model: Model | None) -> None:
    scenario = state.current().scenario
    controls.switch("cache_history")
    if not model:
        return
    ttl = _chosen_ttl(model)
    if len(model.caching_choices) > 1:
        controls.segments("caching", model.caching_choices, scenario.caching)
    shorter = [name for name, other in model.ttls.items() if other.lifetime <= ttl.lifetime]
    if model.mixed_ttls and len(shorter) > 1:
        controls.segments("history_ttl", shorter, (model.find_ttl(scenario.history_ttl or ttl.name) or ttl).name)
    if ttl.pingable:
        controls.box("keepalive_pings")
    if not ttl.best_effort:
        controls.box("miss_rate", percent(0))
    controls.box("padding_tokens")
    controls.switch("stagger")
