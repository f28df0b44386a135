"""Every strategy that a model really offers, priced for this workload and ranked."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import combinations
from typing import Any, NamedTuple

from ..cache.plan import minimum_tokens
from ..catalog.schema import Catalog, Model
from ..estimate import Estimate, estimate_on
from ..scenario.inputs import InputError
from ..scenario.scenario import Scenario
from ..scenario.units import HOUR
from .switching import STRATEGY_INPUTS, on_ttl, without

TRIVIAL = 0.005  # a saving under this share of the bill is not worth a more complicated set-up
PING_CAPS = (2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 100)
_RENTAL_PERIODS = (300, 1200, HOUR, 4 * HOUR)


class Option(NamedTuple):
    base: str  # off, default, current or a TTL
    extras: tuple[str, ...]  # keepalive, pad, history, prefix-only, stagger, or the history's own TTL
    result: Estimate

    @property
    def name(self) -> str:
        return "+".join((self.base, *self.extras))

    @property
    def scenario(self) -> Scenario:
        """Estimating this gives exactly the option's bill."""
        return self.result.plan.scenario

    @property
    def cost(self) -> float:
        return float(f"{self.result.per_task.cached:.12g}")  # so that rounding noise cannot break a tie


class Advice(NamedTuple):
    options: list[Option]  # cheapest first
    current: Option

    @property
    def simplest(self) -> Option:
        """The simplest option that is all but as cheap as the cheapest."""
        return min(filter(self._is_close, self.options), key=lambda option: len(option.extras))

    @property
    def winner(self) -> Option:
        """Changing nothing is simpler still."""
        return self.current if self._is_close(self.current) else self.simplest

    def _is_close(self, option: Option) -> bool:
        return option.cost <= self.options[0].cost * (1 + TRIVIAL)


def advise(scenario: Scenario, catalog: Catalog) -> Advice:
    return advise_on(scenario, catalog[scenario.model])


def advise_on(scenario: Scenario, model: Model) -> Advice:
    scenario = scenario.replace(ttl=model.ttl(scenario.ttl).name)
    options = _options(scenario, model)
    current = next((option for option in options if option.scenario == scenario), None)
    if current is None:
        current = Option("current", (), estimate_on(scenario, model))
        options.append(current)
    options.sort(key=lambda option: (option.cost, len(option.extras), option.base != "off", option.base == "default"))
    return Advice(options, current)


def _options(scenario: Scenario, model: Model) -> list[Option]:
    plain = without(scenario, *STRATEGY_INPUTS)
    found = []
    if "off" in model.caching_choices:
        found.append(Option("off", (), estimate_on(plain.replace(caching="off"), model)))
    if "default" in model.caching_choices:
        unasked = on_ttl(plain, model, model.ttl(None).name).replace(caching="default")
        found.append(Option("default", (), estimate_on(unasked, model)))
    for name in model.ttls:
        found += _on_one_ttl(on_ttl(plain, model, name), model)
    return found


def _on_one_ttl(plain: Scenario, model: Model) -> Iterator[Option]:
    """The TTL alone, each extra alone, and the combinations that earn their complexity."""
    ttl, extras = model.ttl(plain.ttl), _extras(plain, model)
    alone = Option(ttl.name, (), _tuned(plain, model))
    yield alone
    priced: dict[tuple[str, ...], Option] = {(): alone}
    for chosen in (names for size in range(1, len(extras) + 1) for names in combinations(extras, size)):
        changes = [change for name in chosen for change in extras[name].items()]
        parts = [priced[part] for part in combinations(chosen, len(chosen) - 1) if part in priced]
        if len(dict(changes)) < len(changes) or len(parts) < len(chosen):  # they clash, or a part was dropped
            continue
        # Whether pings pay is answered on the shortest TTL. Elsewhere they are listed only if they matter.
        always_listed = len(chosen) == 1 and (chosen != ("keepalive",) or ttl is model.ttl(None))
        to_beat = math.inf if always_listed else min(part.cost for part in parts) * (1 - TRIVIAL)
        if chosen[-1] == "keepalive" and _without_expiry(priced[chosen[:-1]].result) >= to_beat:
            continue
        with suppress(InputError):  # padding may not fit the context window
            option = priced[chosen] = Option(ttl.name, chosen, _tuned(plain.replace(**dict(changes)), model))
            if option.cost < to_beat and option.result.plan.calls == alone.result.plan.calls:
                yield option


def _tuned(scenario: Scenario, model: Model) -> Estimate:
    """At the best cap for its pings, or the best rental period for its stored cache."""
    result = estimate_on(scenario, model)
    if scenario.keepalive_pings:
        return _with_best_cap(result)
    if result.plan.ttl.stored and scenario.hit_rate is None:
        periods = sorted({*_RENTAL_PERIODS, scenario.active_hours * HOUR})
        return _cheapest([result, *(estimate_on(scenario.replace(lifetime=each), model) for each in periods)])
    return result


def _without_expiry(result: Estimate) -> float:
    """What the calls of a task would cost if no entry ever expired: the most that pings can achieve."""
    bill = result.per_task
    return bill.all_reads + result.plan.miss_rate * (bill.all_writes - bill.all_reads)


def _extras(plain: Scenario, model: Model) -> dict[str, dict[str, Any]]:
    ttl, found = model.ttl(plain.ttl), dict[str, dict[str, Any]]()
    from_traffic = plain.hit_rate is None  # some extras only move the hit rate, so a set one leaves them no effect
    if plain.history_tokens and plain.calls_per_task > 1 and not ttl.stored:
        if not plain.cache_history:
            found["history"] = {"cache_history": True}
        elif model.max_breakpoints and not ttl.best_effort:
            found["prefix-only"] = {"cache_history": False}
        for other in model.ttls.values():
            if model.mixed_ttls and from_traffic and other.lifetime < ttl.lifetime:
                found[other.name] = {"cache_history": True, "history_ttl": other.name}
    if (shortfall := minimum_tokens(model, plain.min_tokens) - plain.prefix_tokens) > 0 and plain.prefix_tokens:
        found["pad"] = {"padding_tokens": shortfall}
    if from_traffic and plain.fan_out > 1 and not ttl.stored:
        found["stagger"] = {"stagger": True}
    if from_traffic and ttl.pingable:
        found["keepalive"] = {"keepalive_pings": 1}
    return found


def _cheapest(results: Iterable[Estimate]) -> Estimate:
    return min(results, key=lambda result: result.per_task.cached)


def _with_best_cap(one_ping: Estimate) -> Estimate:
    plan, floor = one_ping.plan, _without_expiry(one_ping)

    def with_cap(cap: int) -> Estimate:
        return estimate_on(plan.scenario.replace(keepalive_pings=cap), plan.model)

    best = latest = one_ping
    for cap in PING_CAPS:
        if floor + latest.per_task.dollars.pings >= best.per_task.cached * (1 - TRIVIAL / 5):
            break  # a higher cap sends at least these pings, so it has nothing left to gain
        latest = with_cap(cap)
        best = _cheapest([best, latest])
    for step in (-1, 1):
        while 4 < (cap := best.plan.scenario.keepalive_pings + step) <= PING_CAPS[-1]:
            if (nearby := _cheapest([best, with_cap(cap)])) is best:
                break
            best = nearby
    return best
