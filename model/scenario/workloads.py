"""Several scenarios that make up one product."""

from collections.abc import Iterable
from typing import NamedTuple

from .scenario import Scenario

MOST_WORKLOADS = 12


class Workload(NamedTuple):
    scenario: Scenario
    name: str = ""
    shares_prefix: bool = True  # with every other workload that does
    shared_ranges: tuple[
        tuple[str, str], ...
    ] = ()  # the product's own, as text: each is one unknown for all that use it

    def shares_range(self, name: str) -> bool:
        if name == "prefix_tokens":
            return self.shares_prefix
        return (name, self.scenario.given(name)) in self.shared_ranges


Workloads = tuple[Workload, ...]


def linked(workloads: Iterable[Workload]) -> Workloads:
    """Each scenario with the others that send its prefix beside it, so that any estimate of it counts them."""
    alone = [workload._replace(scenario=workload.scenario.beside_others(())) for workload in workloads]

    def with_neighbours(workload: Workload) -> Workload:
        others = (other.scenario for other in alone if other is not workload and other.shares_prefix)
        return workload._replace(scenario=workload.scenario.beside_others(others))

    return tuple(with_neighbours(workload) if workload.shares_prefix else workload for workload in alone)


def with_scenarios(workloads: Workloads, scenarios: Iterable[Scenario]) -> Workloads:
    return linked(each._replace(scenario=scenario) for each, scenario in zip(workloads, scenarios, strict=True))
