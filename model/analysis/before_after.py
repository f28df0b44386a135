"""Two scenarios, and how much each input that differs adds to the change in the bill."""

from typing import NamedTuple

from ..catalog.schema import Catalog
from ..estimate import Estimate, estimate
from ..scenario.inputs import InputError
from ..scenario.scenario import Scenario


class Change(NamedTuple):
    """One step on the way from before to after. Inputs share a step where neither can change alone."""

    inputs: tuple[str, ...]
    start: Estimate
    end: Estimate


class BeforeAfter(NamedTuple):
    before: Estimate
    after: Estimate
    changes: list[Change]


def before_after(before: Scenario, after: Scenario, catalog: Catalog) -> BeforeAfter:
    """Inputs change one after another in the order of the reference, so the steps add up exactly."""
    first = latest = estimate(before, catalog)
    last = estimate(after, catalog)
    # A TTL left unset and the same one named are no difference.
    scenario, after = (
        each.plan.scenario.replace(ttl=each.plan.ttl.name, model=each.plan.model.id) for each in (first, last)
    )
    waiting = [name for name in Scenario.fields() if getattr(scenario, name) != getattr(after, name)]
    changes = []
    while waiting:
        names, result = _next_step(scenario, after, waiting, catalog)
        changes.append(Change(names, latest, result))
        waiting = [name for name in waiting if name not in names]
        scenario, latest = result.plan.scenario, result
    return BeforeAfter(first, last, changes)


def _next_step(
    scenario: Scenario, after: Scenario, waiting: list[str], catalog: Catalog
) -> tuple[tuple[str, ...], Estimate]:
    names = waiting[:1]
    while True:
        try:
            return tuple(names), estimate(scenario.replace(**{name: getattr(after, name) for name in names}), catalog)
        except InputError as error:  # such as a new model that lacks the old TTL
            others = [name for name in waiting if name not in names]
            names.append(error.field if error.field in others else others[0])
