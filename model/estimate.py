"""The bill. `estimate` is pure: no I/O, clock or randomness."""

import math
from typing import Literal, NamedTuple

from .cache.keepalive import ping_usage, pings_after
from .cache.plan import Plan, make_plan
from .cache.tokens import Stretch, count, stretches
from .catalog.schema import Catalog, Model
from .catalog.tariffs import Rates, Usage
from .scenario.scenario import Scenario
from .scenario.units import HOUR

Period = Literal["call", "task", "day", "month"]


class Kinds(NamedTuple):
    """Tokens or dollars by kind. Storage is counted in token-hours."""

    read: float = 0
    write: float = 0
    fresh: float = 0
    output: float = 0
    storage: float = 0
    pings: float = 0


class Bill(NamedTuple):
    """`cached` is the sum of `dollars`. The other three are the same calls with no cache, all hits and no hits."""

    calls: float
    tokens: Kinds
    dollars: Kinds
    uncached: float
    cached: float
    all_reads: float
    all_writes: float

    @property
    def saving(self) -> float:
        """Negative where caching costs more."""
        return 0.0 if math.isclose(self.uncached, self.cached) else self.uncached - self.cached

    def times(self, factor: float) -> "Bill":
        tokens, dollars = (Kinds(*[value * factor for value in kinds]) for kinds in (self.tokens, self.dollars))
        return Bill(self.calls * factor, tokens, dollars, *[total * factor for total in self[3:]])


class BreakEven(NamedTuple):
    """Where caching starts to cost no more than not caching, pings aside. None where it never does."""

    calls: int | None = None  # per write, that write included
    hit_rate: float | None = None
    random_calls_per_hour: float | None = None  # on one prefix


class Estimate(NamedTuple):
    plan: Plan
    hit_rate: float  # share of calls that read anything
    per_task: Bill

    def per(self, period: Period) -> Bill:
        return self.per_task.times(self.tasks_per(period))

    def tasks_per(self, period: Period) -> float:
        scenario = self.plan.scenario
        if period in ("call", "task"):
            return 1 / self.plan.calls if period == "call" else 1
        return scenario.tasks_per_day * (scenario.days_per_month if period == "month" else 1)

    @property
    def per_call(self) -> Bill:
        return self.per("call")

    @property
    def per_day(self) -> Bill:
        return self.per("day")

    @property
    def per_month(self) -> Bill:
        return self.per("month")

    @property
    def read_share(self) -> float:
        """Share of prompt tokens read. Unlike the hit rate, it does not count a partial hit as a whole one."""
        read, write, fresh, *_ = self.per_task.tokens
        return read / (read + write + fresh) if read else 0.0

    @property
    def caches_anything(self) -> bool:
        return self.per_task.tokens.read + self.per_task.tokens.write > 0

    @property
    def break_even(self) -> BreakEven:
        bill = self.per_task
        if bill.all_reads >= bill.uncached or math.isclose(bill.all_reads, bill.uncached):
            return BreakEven()
        if bill.all_writes <= bill.uncached or math.isclose(bill.all_writes, bill.uncached):
            return BreakEven(1, 0.0, 0.0)
        # The bill falls in a straight line from all writes to all reads.
        miss_rate = (bill.uncached - bill.all_reads) / (bill.all_writes - bill.all_reads)
        calls_per_lifetime = -math.log(miss_rate) if self.plan.ttl.renews else 1 / miss_rate - 1
        return BreakEven(
            math.ceil(round(1 / miss_rate, 9)), 1 - miss_rate, calls_per_lifetime * HOUR / self.plan.lifetime
        )


def estimate(scenario: Scenario, catalog: Catalog) -> Estimate:
    """What the scenario costs with and without caching. Raises `InputError` if the model cannot run it."""
    return estimate_on(scenario, catalog[scenario.model])


def estimate_on(scenario: Scenario, model: Model) -> Estimate:
    return estimate_plan(make_plan(scenario, model))


def estimate_plan(plan: Plan) -> Estimate:
    parts = stretches(plan)
    rows = [_figures(plan, stretch, stretch is parts[-1]) for stretch in parts]
    totals = [sum(column) for column in zip(*rows, strict=True)]
    tokens, dollars, (uncached, all_reads, all_writes, hits) = Kinds(*totals[:6]), Kinds(*totals[6:12]), totals[12:]
    return Estimate(
        plan, hits / plan.calls, Bill(plan.calls, tokens, dollars, uncached, sum(dollars), all_reads, all_writes)
    )


def stretch_cost(plan: Plan, stretch: Stretch, hit_rate: float | None = None) -> float:
    """Dollars for these calls, rent included and pings not."""
    return usage_cost(plan, plan.tariff.at(stretch.prompt), count(plan, stretch, hit_rate))


def usage_cost(plan: Plan, rates: Rates[float], usage: Usage[float]) -> float:
    return rates.cost(usage) + rates.rent(_token_hours(plan, usage))


def uncached_cost(plan: Plan, stretch: Stretch) -> float:
    unpadded, calls = stretch.prompt - plan.scenario.padding_tokens, stretch.calls
    return plan.tariff.at(unpadded).cost(Usage(0.0, {}, calls * unpadded, calls * plan.scenario.output_tokens))


def _figures(plan: Plan, stretch: Stretch, ends_task: bool) -> tuple[float, ...]:
    """Tokens by kind, dollars by kind, the bills uncached, all reads and all writes, and the calls that hit."""
    rates, usage = plan.tariff.at(stretch.prompt), count(plan, stretch)
    token_hours = _token_hours(plan, usage)
    ping_tokens, ping_dollars = _pings(plan, stretch, rates, ends_task) if plan.scenario.keepalive_pings else (0, 0)
    return (
        *(usage.read, sum(usage.write.values()), usage.fresh, usage.output, token_hours, ping_tokens),
        *(*rates.dollars(usage), rates.rent(token_hours), ping_dollars),
        uncached_cost(plan, stretch),
        stretch_cost(plan, stretch, hit_rate=1),
        stretch_cost(plan, stretch, hit_rate=0),
        stretch.calls * (stretch.slices[0].chance or 0) if stretch.slices else 0,
    )


def _token_hours(plan: Plan, usage: Usage[float]) -> float:
    return sum(usage.write.values()) * plan.lifetime / HOUR if plan.ttl.stored else 0


def _pings(plan: Plan, stretch: Stretch, rates: Rates[float], ends_task: bool) -> tuple[float, float]:
    usage = ping_usage(plan, stretch, pings_after(plan, stretch, ends_task))
    return usage.read + sum(usage.write.values()) + usage.fresh, rates.cost(usage)
