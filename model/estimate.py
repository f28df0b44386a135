"""The bill: prompt and traffic → hit chances → tokens → lines. It is pure, with no I/O, clock or chance."""

from collections.abc import Iterable
from functools import lru_cache

from .bill import Bill, Totals
from .catalog.lookup import Catalog
from .catalog.schema import Model
from .catalog.tariffs import Tariff, Usage
from .forecast.calls import Calls, task_calls
from .forecast.hits import Hit, hit_chances, hits_at
from .forecast.keepalive import count_pings
from .forecast.prompt import Prompt, Strategy
from .forecast.tokens import count_tokens
from .forecast.traffic import Traffic
from .interrupt import check_interrupt
from .plan import make_plan, resolved
from .result import Estimate, Working
from .scenario.scenario import Scenario


def price_task(prompt: Prompt, traffic: Traffic, strategy: Strategy, tariff: Tariff) -> tuple[Totals, Working]:
    """What a mean task costs. A day is that times the tasks in it."""
    task = task_calls(prompt, traffic.task, tariff.above_tokens)
    hits = hit_chances(prompt, traffic, strategy)

    def bills(hits: list[Hit]) -> list[Bill]:
        return [
            Bill.of(count_tokens(calls, hits, strategy), tariff.at(calls.prompt), strategy.rented_for) for calls in task
        ]

    cached = bills(hits)
    pings = Bill.sum(
        Bill.of(sent.usage, tariff.outside_batch.at(sent.prompt)).as_pings()
        for sent in count_pings(prompt, traffic, strategy, tariff.above_tokens)
    )
    uncached = uncached_bill(task, prompt, tariff)
    bill = Bill.sum(cached) + pings
    totals = Totals(
        calls=sum(calls.number for calls in task),
        bill=bill,
        cached=bill.total,
        uncached=uncached.total,
        all_reads=Bill.sum(bills(hits_at(prompt, 1))).total,
        all_writes=Bill.sum(bills(hits_at(prompt, 0))).total,
    )
    return totals, Working(hits, task, cached, pings, uncached)


def uncached_bill(task: Iterable[Calls], prompt: Prompt, tariff: Tariff) -> Bill:
    """Without the padding, which is there only for the cache."""
    bills = []
    for calls in task:
        length = calls.prompt - prompt.padding
        bills.append(Bill.of(Usage(0.0, {}, calls.number * length, calls.number * calls.output), tariff.at(length)))
    return Bill.sum(bills)


@lru_cache(maxsize=256)  # a page's own analysis and its next steps try many of the same scenarios
def estimate_on(scenario: Scenario, model: Model) -> Estimate:
    check_interrupt()
    plan = make_plan(scenario, model)
    return Estimate(plan, *price_task(plan.prompt, plan.traffic, plan.strategy, plan.tariff))


def estimate(scenario: Scenario, catalog: Catalog) -> Estimate:
    """What the scenario costs with and without caching. Raises `InputError` if the model cannot run it."""
    return estimate_on(*resolved(scenario, catalog))
