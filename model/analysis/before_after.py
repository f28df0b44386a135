"""Two versions of a product, and how much each input that differs adds to the change in the bill."""

from collections.abc import Iterable
from typing import NamedTuple

from ..catalog.lookup import Catalog
from ..product import Product, estimate_product
from ..result import Estimate
from ..scenario.inputs import InputError
from ..scenario.scenario import SHORT_PROMPT, Scenario
from ..scenario.workloads import Workload, Workloads, linked
from .switching import PRICE_OVERRIDES

BLOCKS, SHARING = "blocks", "shares_prefix"  # steps that are no single input
# Inputs that describe a model or a TTL mean something else on another, so they change in its step.
_DESCRIBE = {"model": ("lifetime", *PRICE_OVERRIDES), "ttl": ("lifetime", "write_price")}


class Change(NamedTuple):
    """One step on the way from before to after. Inputs share a step where neither can change alone."""

    inputs: tuple[str, ...]  # none, where a whole workload comes or goes
    workloads: tuple[str, ...]
    old: Estimate | None  # the first of those workloads, before and after all steps
    new: Estimate | None
    start: Product
    end: Product


class BeforeAfter(NamedTuple):
    before: Product
    after: Product
    changes: list[Change]


def before_after(before: Scenario | Workloads, after: Scenario | Workloads, catalog: Catalog) -> BeforeAfter:
    """Inputs change one after another in the order of the reference, so the steps add up exactly."""
    first, last = (estimate_product(_as_workloads(side), catalog) for side in (before, after))
    names = [[workload.name for workload in side.workloads] for side in (first, last)]
    if "" in names[0] + names[1]:  # a lone scenario is the first workload of the other side
        names[0][0] = names[1][0] = names[0][0] or names[1][0]
    old, new = (dict(zip(keys, side.results, strict=True)) for keys, side in zip(names, (first, last), strict=True))
    now, goal = (_by_name(keys, side) for keys, side in zip(names, (first, last), strict=True))
    changes: list[Change] = []

    def step(inputs: tuple[str, ...], moved: Iterable[str], state: dict[str, Workload]) -> None:
        moved, end = tuple(moved), estimate_product(linked(state.values()), catalog)
        changes.append(
            Change(inputs, moved, old.get(moved[0]), new.get(moved[0]), changes[-1].end if changes else first, end)
        )

    for name in [name for name in now if name in goal]:
        while waiting := _differences(now[name], goal[name]):
            inputs = _one_step(now[name], goal[name], waiting, catalog)
            # Workloads that make the same change make it together, as when the prefix that they share changes.
            ends = _values(now[name], inputs), _values(goal[name], inputs)
            alike = [
                each
                for each in now
                if each in goal and (_values(now[each], inputs), _values(goal[each], inputs)) == ends
            ]
            alike = [each for each in alike if each == name or _is_step(now[each], goal[each], inputs, catalog)]
            now |= {each: _moved(now[each], goal[each], inputs) for each in alike}
            step(inputs, alike, now)
    for name in [name for name in goal if name not in now]:
        now[name] = goal[name]
        step((), [name], now)
    for name in [name for name in now if name not in goal]:
        del now[name]
        step((), [name], now)
    return BeforeAfter(first, last, changes)


def _as_workloads(side: Scenario | Workloads) -> Workloads:
    return (Workload(side),) if isinstance(side, Scenario) else side


def _by_name(names: list[str], product: Product) -> dict[str, Workload]:
    """A TTL left unset and the same one named are no difference."""
    return {
        name: Workload(
            plan.scenario.replace(ttl=plan.model.ttl(plan.scenario.ttl).name).beside_others(()),
            name,
            workload.shares_prefix,
        )
        for name, workload, plan in zip(
            names, product.workloads, (result.plan for result in product.results), strict=True
        )
    }


def _values(workload: Workload, names: Iterable[str]) -> list[object]:
    special = {BLOCKS: workload.scenario.prompt, SHARING: workload.shares_prefix}
    return [special[name] if name in special else getattr(workload.scenario, name) for name in names]


def _differences(now: Workload, goal: Workload) -> list[str]:
    names = [*Scenario.fields(), SHARING]
    if now.scenario.blocks or goal.scenario.blocks:
        names = list(dict.fromkeys(BLOCKS if name in SHORT_PROMPT else name for name in names))
    return [name for name, old, new in zip(names, _values(now, names), _values(goal, names), strict=True) if old != new]


def _moved(now: Workload, goal: Workload, names: Iterable[str]) -> Workload:
    scenario = now.scenario.with_blocks(goal.scenario.prompt) if BLOCKS in names else now.scenario
    scenario = scenario.replace(**{name: getattr(goal.scenario, name) for name in names if name in Scenario.fields()})
    return Workload(scenario, now.name, goal.shares_prefix if SHARING in names else now.shares_prefix)


def _one_step(now: Workload, goal: Workload, waiting: list[str], catalog: Catalog) -> tuple[str, ...]:
    names = waiting[:1]
    if names == ["model"] and now.scenario.ttl not in catalog[goal.scenario.model].ttls:
        names.append("ttl")
    names += [other for other in waiting if any(other in _DESCRIBE.get(name, ()) for name in names)]
    while True:
        try:
            estimate_product((_moved(now, goal, names),), catalog)
        except InputError as error:  # such as pings, which the new TTL does not take
            others = [name for name in waiting if name not in names]
            names.append(error.field if error.field in others else others[0])
        else:
            return tuple(names)


def _is_step(now: Workload, goal: Workload, inputs: tuple[str, ...], catalog: Catalog) -> bool:
    waiting = _differences(now, goal)
    if not set(inputs) <= set(waiting):
        return False
    return _one_step(now, goal, [inputs[0], *(name for name in waiting if name != inputs[0])], catalog) == inputs
