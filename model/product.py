"""The workloads of one product, priced together."""

from collections.abc import Iterable
from typing import NamedTuple

from .bill import Totals
from .catalog.lookup import Catalog
from .estimate import estimate
from .result import Estimate, Period
from .scenario.inputs import InputError, quoted
from .scenario.scenario import Scenario
from .scenario.workloads import Workloads, with_scenarios


class Product(NamedTuple):
    workloads: Workloads
    results: tuple[Estimate, ...]

    def per(self, period: Period) -> Totals:
        return Totals.sum(result.per_task.times(tasks) for result, tasks in self.tasks_per(period))

    def cost(self, period: Period) -> float:
        return sum(result.per_task.cached * tasks for result, tasks in self.tasks_per(period))

    def tasks_per(self, period: Period) -> list[tuple[Estimate, float]]:
        """How many tasks of each workload fall in the period. A call or a task is the mean one."""
        if period in ("day", "month"):
            return [(result, result.tasks_per(period)) for result in self.results]
        mix = self.tasks_per("day") if self.has_traffic else [(result, 1.0) for result in self.results]
        whole = sum(tasks * (result.per_task.calls if period == "call" else 1) for result, tasks in mix)
        return [(result, tasks / whole) for result, tasks in mix]

    @property
    def scenarios(self) -> list[Scenario]:
        """As they were priced, under their models' catalog ids."""
        return [result.plan.scenario for result in self.results]

    def only(self, number: int) -> "Product":
        return Product((self.workloads[number],), (self.results[number],))

    @property
    def has_traffic(self) -> bool:
        return any(scenario.tasks_per_day for scenario in self.scenarios)

    @property
    def hit_rate(self) -> float:
        return sum(result.hit_rate * result.per_task.calls * tasks for result, tasks in self.tasks_per("call"))

    @property
    def has_partial_hits(self) -> bool:
        return any(result.has_partial_hits for result in self.results)

    @property
    def read_share(self) -> float:
        return self.per("call").read_share


def estimate_product(workloads: Workloads, catalog: Catalog, known: Iterable[Estimate] = ()) -> Product:
    """The workloads must be `linked`. An error names the workload that cannot be priced.

    An estimate among the `known` is not worked out again.
    """
    results, known = [], tuple(known)
    for workload in workloads:
        same = next((result for result in known if result.plan.scenario == workload.scenario), None)
        try:
            results.append(same or estimate(workload.scenario, catalog))
        except InputError as error:
            if len(workloads) == 1:
                raise
            raise InputError(error.field, f"in {quoted(workload.name)}, {error.problem}") from None
    return Product(workloads, tuple(results))


def repriced(product: Product, scenarios: Iterable[Scenario], catalog: Catalog) -> Product:
    """With another scenario for each workload."""
    return estimate_product(with_scenarios(product.workloads, scenarios), catalog, product.results)


def with_one_changed(product: Product, number: int, scenario: Scenario, catalog: Catalog) -> Product:
    scenarios = product.scenarios
    scenarios[number] = scenario
    return repriced(product, scenarios, catalog)
