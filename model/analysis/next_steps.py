"""Every change worth making to a product, in one list that all pages draw on."""

from collections.abc import Iterator, Sequence
from enum import StrEnum, auto
from typing import NamedTuple

from ..catalog.lookup import Catalog
from ..estimate import estimate_on
from ..plan import assumed_miss_rate
from ..product import Product, with_one_changed
from ..result import Estimate, Period
from ..scenario.conditions import has_history
from .effort import effort
from .layout.best import best_layout
from .layout.documents import by_documents_cached
from .layout.edits import PricedEdit
from .loop.compaction import best_compaction
from .margins import TRIVIAL, cheapest, saves_enough, task_cost
from .strategy.advice import Advice
from .strategy.options import Option

_MILLISECONDS = 800
_ESTIMATES_FOR_EACH_WORKLOAD = 12
_MISSES_BY_CHANCE = 0.1  # a share of hits, beyond the catalog's, that eviction and routing may explain
_MOST_EFFORT_FOR_LAYOUTS = 500  # their search grows with the square of the blocks


class StepKind(StrEnum):
    SETTING = auto()  # the recommended way to cache
    EDIT = auto()  # one, to the prompt's layout
    BEST_LAYOUT = auto()  # several at once
    DOCUMENTS = auto()  # how many of those retrieved are cached
    COMPACTION = auto()  # when or how the history is cut
    STICKY_ROUTING = auto()
    UNEXPECTED_MISSES = auto()  # stopping them, where there are too many for the provider to be the cause


class Work(StrEnum):
    """What it takes to make a change."""

    SETTING = auto()
    CODE = auto()
    BUILDING = auto()  # of something that then has to be run


class NextStep(NamedTuple):
    kind: StepKind
    workload: int
    before: Estimate
    after: Estimate
    product: Product  # with this step alone taken
    detail: Option | PricedEdit | None = None

    @property
    def key(self) -> str:
        return f"{self.kind}.{self.workload + 1}"

    @property
    def work(self) -> Work:
        old, new = self.before.plan, self.after.plan
        if bool(new.strategy.pings) > bool(old.strategy.pings) or new.ttl.stored > old.ttl.stored:
            return Work.BUILDING
        takes_code = self.kind in (StepKind.STICKY_ROUTING, StepKind.UNEXPECTED_MISSES)
        changes_calls = new.strategy.stagger > old.strategy.stagger or takes_code
        return Work.CODE if self.changes_prompt or changes_calls else Work.SETTING

    @property
    def changes_prompt(self) -> bool:
        return changes_prompt(self.before, self.after)


def changes_prompt(before: Estimate, after: Estimate) -> bool:
    """Whether the model then sees other text, or the same in another order. That needs testing, and is not priced."""
    return _as_the_model_sees_it(after) != _as_the_model_sees_it(before)


def _as_the_model_sees_it(result: Estimate) -> object:
    plan, prompt = result.plan, result.plan.prompt
    text = [block.replace(breakpoint=None) for block in plan.blocks]
    history = (len(plan.newest_blocks), plan.scenario.compact_at, plan.scenario.compact_by) if prompt.growth else None
    return text, prompt.padding, history


def next_steps(
    product: Product, advice: Sequence[Advice], edits: Sequence[PricedEdit | None], catalog: Catalog
) -> list[NextStep]:
    """Largest saving first. Each is priced by itself on the whole product, so their savings do not add up.

    A product that is slow to price gets only the steps of its dearest workloads.
    """
    steps, spent = [], 0.0
    period: Period = "month" if product.has_traffic else "task"
    for number in sorted(range(len(advice)), key=lambda number: -product.results[number].cost("month")):
        before = advice[number].current.result
        for kind, after, detail in _candidates(advice[number], edits[number]) if spent <= _MILLISECONDS else ():
            if after is before:
                continue
            changed = with_one_changed(product, number, after.plan.scenario, catalog)
            spent += effort(*product.results)
            if product.cost(period) - changed.cost(period) > before.cost(period) * TRIVIAL / len(advice):
                steps.append(NextStep(kind, number, before, after, changed, detail))
        spent += _ESTIMATES_FOR_EACH_WORKLOAD * effort(before)
    return sorted(steps, key=lambda step: step.product.cost(period))


def _candidates(
    advice: Advice, edit: PricedEdit | None
) -> Iterator[tuple[StepKind, Estimate, Option | PricedEdit | None]]:
    current = advice.current.result
    scenario, model = current.plan.scenario, current.plan.model
    if advice.recommended is not advice.current:
        yield StepKind.SETTING, advice.recommended.result, advice.recommended
    if edit and task_cost(edit.result) != advice.recommended.cost:  # or it is that change by another name
        yield StepKind.EDIT, edit.result, edit
    best_count = cheapest([current, *by_documents_cached(current)])
    if not edit or best_count.plan.prompt != edit.result.plan.prompt:
        yield StepKind.DOCUMENTS, best_count, None
    if len(current.plan.blocks) > 1 and effort(current) * len(current.plan.blocks) ** 2 < _MOST_EFFORT_FOR_LAYOUTS:
        best = best_layout(scenario, model)
        if saves_enough(best, cheapest([advice.recommended.result, best_count, edit.result if edit else current])):
            yield StepKind.BEST_LAYOUT, best, None
    if has_history(scenario):
        yield StepKind.COMPACTION, best_compaction(current).best, None
    if current.plan.traffic.task.reroute_share:
        yield StepKind.STICKY_ROUTING, estimate_on(scenario.replace(reroute_share=0), model), None
    if (scenario.miss_rate or 0) > assumed_miss_rate(scenario, model, current.plan.ttl) + _MISSES_BY_CHANCE:
        yield StepKind.UNEXPECTED_MISSES, estimate_on(scenario.replace(miss_rate=None), model), None
