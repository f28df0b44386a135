"""A scenario made concrete: prices, breakpoints, and the chance that each breakpoint is read."""

import math
from typing import NamedTuple

from ..catalog.schema import Model, Ttl
from ..catalog.tariffs import Tariff, scenario_tariff
from ..scenario.inputs import InputError
from ..scenario.scenario import Scenario
from .traffic import Lifetime, Traffic
from .warmth import cold_chances

PER_TASK = math.inf
PER_CALL = 0  # no other call ever sends the same text
PING_MARGIN = 30.0  # seconds


class Breakpoint(NamedTuple):
    tokens: int  # from the top of the prompt
    ttl: Ttl
    prefixes: float  # distinct texts up to here, or PER_TASK or PER_CALL
    rotates_every: tuple[float, ...] = ()


class Prompt(NamedTuple):
    """Call i sends `head`, then i steps of history, then `tail`."""

    head: int
    tail: int
    breakpoints: tuple[Breakpoint, ...]
    moving: Breakpoint | None  # at the end of the history


class Level(NamedTuple):
    """A breakpoint that caches, with the chance that a task's first call and each later call reads it."""

    tokens: int
    ttl: str
    first: float | None  # None where no earlier call can have sent the same text
    later: float | None


class Plan(NamedTuple):
    scenario: Scenario
    model: Model
    ttl: Ttl
    lifetime: float
    miss_rate: float
    tariff: Tariff
    traffic: Traffic
    minimum: int
    prompt: Prompt
    levels: list[Level]
    moving: Level | None

    @property
    def calls(self) -> int:
        """Fewer than the scenario's if the prompt outgrows the context window."""
        return self.traffic.calls

    @property
    def prefix_lifetime(self) -> Lifetime:
        return _lifetime(self.scenario, self.prompt, self.ttl)


def make_plan(scenario: Scenario, model: Model, prompt: Prompt | None = None) -> Plan:
    """Without a `prompt`, the scenario's own: a prefix with one breakpoint, the history, the volatile tokens."""
    ttl = model.ttl(scenario.ttl)
    _check_offered(scenario, model, ttl)
    prompt = prompt or _own_prompt(scenario, model, ttl)
    traffic = Traffic.of(scenario, _calls_that_fit(scenario, model, prompt))
    miss_rate = ttl.miss_rate if scenario.miss_rate is None else scenario.miss_rate
    minimum = minimum_tokens(model, scenario.min_tokens)

    def level(point: Breakpoint, is_history: bool = False) -> Level:
        if point.prefixes == PER_CALL:
            return Level(point.tokens, point.ttl.name, None, None)
        first, later = (scenario.hit_rate,) * 2 if scenario.hit_rate is not None else from_traffic(point, is_history)
        return Level(point.tokens, point.ttl.name, None if point.prefixes == PER_TASK else first, later)

    def from_traffic(point: Breakpoint, is_history: bool) -> tuple[float, float]:
        lifetime = _lifetime(scenario, prompt, point.ttl)
        if is_history:  # each call writes its history anew, so that clock restarts even where hits do not renew
            lifetime = Lifetime(lifetime.seconds)
        seen = traffic_at(traffic, point)
        first, later, restarts = cold_chances(seen, lifetime)
        if point.ttl.stored:  # the application creates one object, however many calls wait for it
            first = first / seen.fan_out
            later = max(0, restarts - first) / max(1, traffic.calls - 1)
        elif scenario.stagger:
            first /= seen.fan_out
        return (1 - first) * (1 - miss_rate), (1 - later) * (1 - miss_rate)

    levels = [level(point) for point in prompt.breakpoints if point.tokens >= minimum]
    moving = prompt.moving and level(prompt.moving, is_history=True)
    tariff = scenario_tariff(scenario, model, ttl.name)
    return Plan(
        scenario, model, ttl, _seconds(scenario, ttl), miss_rate, tariff, traffic, minimum, prompt, levels, moving
    )


def traffic_at(traffic: Traffic, point: Breakpoint) -> Traffic:
    """The traffic as one breakpoint sees it."""
    if point.prefixes == traffic.prefixes and not point.rotates_every:
        return traffic
    fan_out = 1 if point.prefixes == PER_TASK else traffic.fan_out
    return traffic._replace(prefixes=point.prefixes, rotates_every=point.rotates_every, fan_out=fan_out)


def minimum_tokens(model: Model, override: int | None = None) -> int:
    """The shortest span that caches: the minimum, rounded up to a whole step."""
    minimum = model.min_tokens if override is None else override
    return math.ceil(max(1, minimum) / model.step_tokens) * model.step_tokens


def ping_interval(ttl: Ttl) -> float:
    return max(ttl.lifetime - PING_MARGIN, ttl.lifetime / 2)


def prompt_room(scenario: Scenario, model: Model) -> float:
    """The longest prompt that leaves room for the output."""
    return min((model.context_window or math.inf) - scenario.output_tokens, model.max_input_tokens or math.inf)


def caches_history(scenario: Scenario, ttl: Ttl) -> bool:
    return scenario.cache_history and scenario.history_tokens > 0 and scenario.calls_per_task > 1 and not ttl.stored


def _lifetime(scenario: Scenario, prompt: Prompt, ttl: Ttl) -> Lifetime:
    pinged = scenario.keepalive_pings and scenario.keepalive_pings * ping_interval(
        prompt.moving.ttl if prompt.moving else ttl
    )
    if ttl.renews:
        return Lifetime(_seconds(scenario, ttl) + pinged)
    return Lifetime(_seconds(scenario, ttl), False, ttl.linger, scenario.miss_rate or 0)


def _seconds(scenario: Scenario, ttl: Ttl) -> float:
    return scenario.lifetime if scenario.lifetime and ttl.adjustable else float(ttl.lifetime)


def _own_prompt(scenario: Scenario, model: Model, ttl: Ttl) -> Prompt:
    head, tail = scenario.prefix_tokens + scenario.padding_tokens, scenario.volatile_tokens
    if scenario.caching == "off":
        return Prompt(head, tail, (), None)
    if scenario.caching == "default" and tail:  # the provider's breakpoint lands behind the changing text
        return Prompt(head + tail, 0, (), Breakpoint(head + tail, ttl, PER_CALL))
    moving = None
    if caches_history(scenario, ttl) or (scenario.caching == "default" and scenario.history_tokens):
        moving = Breakpoint(head, model.ttl(scenario.history_ttl or ttl.name), PER_TASK)
    return Prompt(head, tail, (Breakpoint(head, ttl, scenario.prefixes),), moving)


def _calls_that_fit(scenario: Scenario, model: Model, prompt: Prompt) -> int:
    first, room = prompt.head + prompt.tail, prompt_room(scenario, model)
    if first > room:
        raise InputError(
            "prefix_tokens",
            f"a prompt of {first:,} tokens does not fit {model.name}, which has room for {max(room, 0):,.0f}"
            + f" beside {scenario.output_tokens:,} of output" * bool(scenario.output_tokens)
            + ".",
        )
    if not scenario.history_tokens:
        return scenario.calls_per_task
    return math.floor(min(scenario.calls_per_task, (room - first) / scenario.history_tokens + 1))


def _check_offered(scenario: Scenario, model: Model, ttl: Ttl) -> None:
    if scenario.caching not in model.caching_choices:
        raise InputError("caching", f"on {model.name} it can only be {' or '.join(model.caching_choices)}.")
    if scenario.lifetime and not ttl.adjustable:
        raise InputError("lifetime", f"the {ttl.name} TTL of {model.name} has a set length; choose a ttl instead.")
    if scenario.keepalive_pings and not ttl.pingable:
        raise InputError("keepalive_pings", f"a ping is not known to renew the {ttl.name} cache of {model.name}.")
    history = scenario.history_ttl and model.ttl(scenario.history_ttl, "history_ttl")
    if history and history is not ttl:
        if not model.mixed_ttls:
            raise InputError("history_ttl", f"{model.name} takes one TTL for the whole prompt.")
        if history.lifetime > ttl.lifetime:
            raise InputError("history_ttl", f"cannot be longer than the prefix's {ttl.name}.")
