"""The same workload on another TTL or model, without the settings that no longer make sense there."""

from ..catalog.schema import Model, Ttl
from ..catalog.tariffs import scenario_tariff
from ..scenario.blocks import AT_SCENARIO_TTL, Layout
from ..scenario.scenario import Scenario

STRATEGY_INPUTS = ("caching", "history_ttl", "keepalive_pings", "padding_tokens", "stagger")
PRICE_OVERRIDES = ("input_price", "output_price", "read_price", "write_price", "min_tokens")


def has_own_values(scenario: Scenario) -> bool:
    return any(getattr(scenario, name) is not None for name in PRICE_OVERRIDES)


def without(scenario: Scenario, *names: str) -> Scenario:
    defaults = {name: scenario.fields()[name].default for name in names}
    changes = {name: default for name, default in defaults.items() if getattr(scenario, name) != default}
    return scenario.replace(**changes) if changes else scenario


def on_ttl(scenario: Scenario, model: Model, name: str) -> Scenario:
    current, ttl = model.ttl(scenario.ttl), model.ttl(name)
    if ttl is current:
        return scenario
    write_price = scenario.write_price
    if write_price is not None:  # it was quoted for the old TTL
        write_price = scenario_tariff(without(scenario, "batch", "discount"), model, current.name).base.write[ttl.name]
        write_price = min(write_price, scenario.fields()["write_price"].input.high)
    return scenario.replace(
        ttl=ttl.name,
        write_price=write_price,
        lifetime=None,
        history_ttl=None,
        keepalive_pings=scenario.keepalive_pings if ttl.pingable else 0,
        miss_rate=scenario.miss_rate if _miss_alike(current, ttl) else None,
    )


def _miss_alike(old: Ttl, new: Ttl) -> bool:
    """A miss rate that the user gave describes one kind of cache."""
    return old.miss_rate == new.miss_rate


def on_model(scenario: Scenario, model: Model, old: Model | None) -> Scenario:
    """Prices that the user typed belong to the old model, so they are dropped too."""
    ttl = model.ttls.get(scenario.ttl or "") or model.ttl(None)
    old_ttl = old and old.find_ttl(scenario.ttl)
    return without(scenario, "lifetime", *PRICE_OVERRIDES).replace(
        model=model.id,
        ttl=ttl.name if ttl.name == scenario.ttl else None,
        caching=scenario.caching if scenario.caching in model.caching_choices else "on",
        history_ttl=scenario.history_ttl if model.mixed_ttls and ttl.name == scenario.ttl else None,
        keepalive_pings=scenario.keepalive_pings if ttl.pingable else 0,
        miss_rate=scenario.miss_rate if not old_ttl or _miss_alike(old_ttl, ttl) else None,
        batch=scenario.batch and "batch" in model.modes,
    )


def layout_on(blocks: Layout, model: Model) -> Layout:
    """Breakpoints stay where they are. If the model cannot keep their TTLs, they all follow the scenario's."""
    named = {block.breakpoint for block in blocks if block.breakpoint}
    if named <= model.ttls.keys() and (model.mixed_ttls or len(named) < 2):
        return blocks
    return tuple(block.replace(breakpoint=block.breakpoint and AT_SCENARIO_TTL) for block in blocks)
