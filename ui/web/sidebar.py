"""The scenario's controls: the few that matter on show, the rest folded away."""

from collections.abc import Collection, Iterator

import streamlit as st

from ...model import InputError, Model, Scenario
from ...model.catalog.schema import Ttl
from ...model.scenario.units import show_duration, show_share
from .. import sources
from ..form import Choice, Control, Group, Label, Menu
from ..render import html
from ..render.templates import template
from ..views.summary import ttl_label
from . import bridge, live, show, state
from .form import Form

_NEED_CACHING = (
    *("ttl", "lifetime", "miss_rate", "hit_rate", "cache_history", "history_ttl"),
    *("keepalive_pings", "padding_tokens", "stagger"),
)
_PLATFORM = Label("platform", "Runs on", "Each platform has its own prices and cache rules.")
_HIT_SOURCE = Label(
    "hit_source",
    "Hit rate",
    "The share of calls that read the cache: forecast from the traffic, or one that you measured.",
)


def draw(unused: Collection[str], error: InputError | None) -> None:
    """`unused` inputs are greyed out, and the input that `error` names is marked."""
    workspace = state.current()
    scenario = workspace.scenario
    form = Form(workspace, state.refused(), {*unused, *_without_effect(scenario)}, error)
    model = sources.catalog().get(scenario.model)
    main = [
        _examples(),
        *_models(form, model),
        Group("Each call", list(_prompt(form))),
        Group("Traffic", list(_traffic(form))),
        Group("Cache", list(_cache(form, model))),
    ]
    folds = [
        form.fold("Hours, tenants and pauses", list(_shape(form))),
        form.fold("Strategy", list(_strategy(form, model))),
        form.fold("Prices", list(_prices(form, model))),
    ]
    bridge.region(template("web/sidebar.html.jinja").render(form=html.form(), main=main, folds=folds), "sidebar")
    bridge.answer("track", live.Tracks(workspace))
    if fold := show.fold("Open a scenario file"):
        fold.file_uploader(
            "A YAML file saved from Export",
            ["yaml", "yml"],
            key="scenario_file",
            on_change=_open_file,
            max_upload_size=1,
        )


def _open_file() -> None:
    if file := st.session_state["scenario_file"]:
        state.open_file(file.getvalue(), file.name)


def _without_effect(scenario: Scenario) -> Iterator[str]:
    if scenario.caching == "off":
        yield from _NEED_CACHING
    if scenario.calls_per_task <= 1:
        yield "call_gap"


def _examples() -> Menu:
    return Menu(Label("example", "Example"), {"": {"": "Start from an example…", **sources.PRESETS}}, "", "example")


def _models(form: Form, model: Model | None) -> Iterator[Menu]:
    catalog, day = sources.catalog(), form.workspace.scenario.priced_on
    direct = model and catalog.direct(model)
    groups: dict[str, dict[str, str]] = {} if model else {"": {"": "Choose a model…"}}
    for each in [*catalog.current(day), *filter(None, [direct])]:
        groups.setdefault(each.provider, {})[each.id] = each.name
    yield form.menu("model", groups, direct.id if direct else "")._replace(action="model")
    if model:
        places = {
            each.id: each.provider
            for each in catalog.platforms_of(model)
            if each is model or not each.retires_on or each.retires_on > day
        }
        if len(places) > 1:
            yield Menu(_PLATFORM, {"": places}, model.id, "platform")


def _prompt(form: Form) -> Iterator[Control]:
    yield from map(form.slider, ("prefix_tokens", "volatile_tokens", "output_tokens"))
    if form.workspace.scenario.calls_per_task > 1:
        yield form.slider("history_tokens")


def _traffic(form: Form) -> Iterator[Control]:
    yield from map(form.slider, ("tasks_per_day", "calls_per_task", "call_gap", "burst_every"))


def _chosen_ttl(form: Form, model: Model) -> Ttl:
    return model.find_ttl(form.workspace.scenario.ttl) or model.ttl(None)


def _cache(form: Form, model: Model | None) -> Iterator[Control]:
    if model:
        ttl = _chosen_ttl(form, model)
        yield form.choice("ttl", {name: ttl_label(each) for name, each in model.ttls.items()}, ttl.name)
        if ttl.adjustable:
            yield form.box("lifetime", show_duration(ttl.lifetime))
        if ttl.best_effort:
            yield form.box("miss_rate", show_share(ttl.miss_rate))
    is_set = form.workspace.scenario.hit_rate is not None
    sources_of_hits = {"forecast": "Forecast", "set": "Set"}
    yield Choice(
        _HIT_SOURCE, sources_of_hits, "set" if is_set else "forecast", "hit_rate" not in form.unused, "hit_source"
    )
    if is_set:
        yield form.slider("hit_rate")


def _shape(form: Form) -> Iterator[Control]:
    yield from map(form.slider, ("active_hours", "prefixes", "pause_share", "pause_median", "burst_length", "fan_out"))
    yield from map(form.box, ("pause_spread", "days_per_month"))


def _strategy(form: Form, model: Model | None) -> Iterator[Control]:
    if not model:
        return
    ttl = _chosen_ttl(form, model)
    if len(model.caching_choices) > 1:
        yield form.choice("caching", {name: name for name in model.caching_choices})
    yield form.switch("cache_history")
    shorter = {name: name for name, other in model.ttls.items() if other.lifetime <= ttl.lifetime}
    if model.mixed_ttls and len(shorter) > 1:
        chosen = model.find_ttl(form.workspace.scenario.history_ttl or ttl.name) or ttl
        yield form.choice("history_ttl", shorter, chosen.name)
    if ttl.pingable:
        yield form.box("keepalive_pings")
    if not ttl.best_effort:
        yield form.box("miss_rate", show_share(0))
    yield form.box("padding_tokens")
    yield form.switch("stagger")


def _prices(form: Form, model: Model | None) -> Iterator[Control]:
    yield form.box("priced_on")
    for name in ("input_price", "output_price", "read_price", "write_price", "min_tokens"):
        yield form.box(name, "catalog")
    yield form.box("discount")
    yield form.switch("batch")
