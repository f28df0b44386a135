"""Every set-up that a model offers for a workload, priced one by one."""

import math
import random
from contextlib import suppress
from itertools import accumulate, product

from cachecost.model import InputError, estimate
from tests.random_scenarios import MARKED, log_uniform, seeded_scenario

_RENTAL_PERIODS = (60, 120, 300, 600, 1200, 1800, *(hours * 3600 for hours in (1, 2, 3, 4, 6, 8, 12, 16, 24, 48, 168)))
FAMILIES = ("equal tasks", "every shape", "one call first", "explicit cache", "blocks")


def scenario_to_advise(seed, catalog):
    """Half are quiet and near the minimum length, where padding, pings and a long TTL pay only together."""
    rng = random.Random(seed)
    if seed % 2:
        return seeded_scenario(rng.choice(FAMILIES), seed, catalog)
    scenario = seeded_scenario(rng.choice(FAMILIES[:3]), seed, catalog)
    model = catalog[rng.choice([*MARKED, "claude-haiku-4-5", "claude-haiku-4-5"])]
    return scenario.replace(
        model=model.id,
        ttl=None,
        prefix_tokens=round(model.min_tokens * rng.uniform(0.3, 1.3)),
        tasks_per_day=scenario.fan_out * log_uniform(rng, 2, 200),
        prefixes=rng.choice([1, 1, 3]),
    )


def cheapest(scenario, catalog):
    """The estimate with the lowest bill."""
    results = []
    for changes in _set_ups(scenario, catalog[scenario.model]):
        with suppress(InputError):
            results.append(estimate(scenario.replace(**changes), catalog))
    return min(results, key=lambda result: result.per_day.cached)


def _set_ups(scenario, model):
    plain = {"padding_tokens": 0, "keepalive_pings": 0, "stagger": False, "history_ttl": None, "lifetime": None}
    for caching in set(model.caching_choices) - {"on"}:
        yield plain | {"caching": caching, "ttl": None}
    minimum = math.ceil(model.min_tokens / model.step_tokens) * model.step_tokens
    ends = list(accumulate(block.tokens for block in scenario.prompt if block.varies != "call"))
    assumed = scenario.lifetime if model.ttl(scenario.ttl).best_effort else None
    for ttl in model.ttls.values():
        choices = {
            "padding_tokens": {0, *(max(0, minimum - end) for end in ends)},
            "stagger": {False, scenario.fan_out > 1},
            "keepalive_pings": range(101) if ttl.pingable else [0],
            "lifetime": _RENTAL_PERIODS if ttl.stored else [assumed if ttl.best_effort else None],
        }
        for history in _history_choices(scenario, model, ttl):
            for values in product(*choices.values()):
                yield plain | {"caching": "on", "ttl": ttl.name} | history | dict(zip(choices, values, strict=True))


def _history_choices(scenario, model, ttl):
    if not scenario.history_tokens or scenario.calls_per_task == 1 or ttl.stored:
        return [{}]
    choices = [{"cache_history": True}]
    if not scenario.cache_history or (model.max_breakpoints and not ttl.best_effort):
        choices.append({"cache_history": False})
    shorter = [other for other in model.ttls.values() if model.mixed_ttls and other.lifetime < ttl.lifetime]
    return choices + [{"cache_history": True, "history_ttl": other.name} for other in shorter]
