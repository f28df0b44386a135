"""The inputs that most people leave alone."""

from collections.abc import Iterator

from ...model import Model
from ...model.scenario.units import show_share
from .. import sources
from ..form import Button, Control, Hint, Label, Menu
from .form import Form

_PLATFORM = Label("platform", "Runs on", "Each platform has its own prices and cache rules.")
_CACHING = {"on": "On", "off": "Off", "default": "Provider's default"}


def groups(form: Form, model: Model | None) -> Iterator[Control]:
    yield form.fold("Gaps, bursts, hours and peak", [*_timing(form), *_spread(form)])
    yield form.fold("Strategy and compaction", list(_strategy(form, model)))
    yield form.fold("Platform and prices", list(_prices(form, model)))
    entry = [Button("Add a workload", "copy_workload")] if len(form.workspace.workloads) == 1 else []
    yield Hint("Not sure of a number? Type a range, such as 20k..80k.", entry)


def _timing(form: Form) -> Iterator[Control]:
    yield from map(form.slider, ("call_gap", "pause_share", "pause_median"))
    yield form.box("pause_spread")
    yield from map(form.slider, ("burst_every", "burst_length", "fan_out"))


def _spread(form: Form) -> Iterator[Control]:
    yield from map(form.slider, ("active_hours", "peak_ratio"))
    yield from map(form.box, ("days_per_month", "calls_spread"))
    yield from map(form.slider, ("tenant_skew", "tenant_activity", "prefixes"))


def _strategy(form: Form, model: Model | None) -> Iterator[Control]:
    if model:
        ttl = form.ttl(model)
        if len(model.caching_choices) > 1:
            yield form.choice("caching", {name: _CACHING[name] for name in model.caching_choices})
        shorter = {name: name for name, other in model.ttls.items() if other.lifetime <= ttl.lifetime}
        if model.mixed_ttls and len(shorter) > 1:
            chosen = model.find_ttl(form.scenario.history_ttl or ttl.name) or ttl
            yield form.choice("history_ttl", shorter, chosen.name)
        if ttl.pingable or form.scenario.keepalive_pings:
            yield form.box("keepalive_pings")
        if not ttl.best_effort:
            yield form.box("miss_rate", "assumed" if form.scenario.batch else show_share(0))
    yield form.box("padding_tokens")
    yield from map(form.switch, ("cache_history", "stagger"))
    yield form.box("compact_at", "the window")
    yield form.box("summary_tokens")


def _prices(form: Form, model: Model | None) -> Iterator[Control]:
    scenario = form.scenario
    if model:
        places = {
            each.id: each.provider
            for each in sources.catalog().platforms_of(model)
            if each is model or not each.retires_on or each.retires_on > scenario.priced_on
        }
        if len(places) > 1:
            yield Menu(_PLATFORM, {"": places}, model.id, "platform")
    modes = model.modes if model else {}
    if scenario.regional or ("regional" in modes and modes["regional"].factor != 1):
        yield form.switch("regional")
    if scenario.batch or "batch" in modes:
        yield form.switch("batch")
    if scenario.off_peak_share is not None or (model and model.peak_hours_utc):
        yield form.box("off_peak_share", "even")
    yield from map(form.box, ("discount", "priced_on"))
    for name in ("input_price", "output_price", "read_price", "write_price", "min_tokens"):
        yield form.box(name, "catalog")
