"""All that the calculator, its exports and its commands say about a product, worked out in one place."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from types import MappingProxyType
from typing import NamedTuple, get_args

from ..catalog.lookup import Catalog
from ..product import Product, estimate_product
from ..result import Estimate, Period
from ..scenario.workloads import Workloads
from .before_after import BeforeAfter, before_after
from .effort import effort
from .layout.edits import PricedEdit, block_edits, saving_edits
from .margins import TRIVIAL, WORTH_BUILDING_SHARE, saves_enough
from .next_steps import NextStep, StepKind, Work, changes_prompt, next_steps
from .outlook import Outlook, outlook
from .per_tenant import TenantBills, tenant_bills
from .ranges.quantiles import Spread
from .ranges.uncertainty import Uncertainty, find_uncertainty, how_often_it_holds
from .ranges.unknowns import Unknown, find_unknowns
from .rate_limits import Load, peak_loads
from .strategy.advice import Advice, advise_on, recommend_on
from .strategy.break_even import HIT_AXES, Axis, Curves, break_even_curves, dollars_by_hits
from .strategy.flips import Flip, find_flips
from .strategy.levers import Lever, levers
from .strategy.together import advise_together

_EFFORT_FOR_EVERY_OPTION = 30  # past it, pings that are not worth building go unlisted


class Depth(IntEnum):
    """Each includes the one before it, and takes several times as long."""

    FRAME = 0  # the bill and the chart, for one stop of a slider
    ADVICE = 1
    RANGE = 2
    WHAT_IF = 3
    OUTLOOK = 4


class Details(NamedTuple):
    """For the selected workload."""

    flips: list[Flip]
    levers: list[list[Lever]]


class Review(NamedTuple):
    product: Product
    selected: int
    curves: Curves  # of the selected workload
    comparison: BeforeAfter | None  # None without a baseline
    unknowns: list[Unknown]
    loads: list[Load]
    advice: tuple[Advice, ...] = ()  # for each workload
    edits: tuple[PricedEdit | None, ...] = ()  # to each one's prompt, where that is the better thing to do first
    leading_step: NextStep | None = None  # where it is recommended in place of both
    advised: Product | None = None  # with every recommendation applied
    steps: Sequence[NextStep] = ()  # every change worth making, largest saving first
    per_tenant: TenantBills | None = None
    uncertainty: Uncertainty | None = None
    holds: tuple[float, ...] = ()  # how often each workload's recommendation does, across the ranges
    band: Mapping[Period, list[Spread]] = MappingProxyType({})  # around the selected workload's curve
    details: Details | None = None
    outlook: Outlook | None = None  # with the details

    @property
    def result(self) -> Estimate:
        return self.product.results[self.selected]

    @property
    def has_recommendation(self) -> bool:
        return self.product.has_traffic and any(map(self.recommended, range(len(self.advice))))

    def recommended(self, number: int) -> Estimate | None:
        """A workload with what is recommended applied, or None if that is to change nothing."""
        if self.leading_step:
            return self.leading_step.after if number == self.leading_step.workload else None
        if edit := self.edits[number]:
            return edit.result
        advice = self.advice[number]
        return None if advice.recommended is advice.current else advice.recommended.result


def review(
    workloads: Workloads,
    catalog: Catalog,
    depth: Depth = Depth.OUTLOOK,
    *,
    selected: int = 0,
    axis: Axis = "hit_rate",
    baseline: Workloads = (),
) -> Review:
    product = estimate_product(workloads, catalog)
    result = product.results[selected]
    comparison = before_after(baseline, workloads, catalog) if baseline else None
    reviewed = Review(
        product, selected, break_even_curves(result, axis), comparison, find_unknowns(product), peak_loads(product)
    )
    if depth >= Depth.ADVICE:
        is_large = effort(*product.results) > _EFFORT_FOR_EVERY_OPTION
        alone = [
            (recommend_on if is_large else advise_on)(each.plan.scenario, each.plan.model) for each in product.results
        ]
        edits = [_best_block_edit(each.current.result) for each in alone]
        advised = advise_together(product, alone, catalog, list(map(_if_it_beats, edits, alone)))
        steps = next_steps(product, advised.advice, edits, catalog)
        leading = _instead_of_turning_off(steps, advised.product) or _better_breakpoints(steps, advised.product)
        reviewed = reviewed._replace(
            advice=advised.advice,
            edits=advised.edits,
            leading_step=leading,
            advised=leading.product if leading else advised.product,
            steps=steps,
            per_tenant=tenant_bills(product),
        )
    if depth >= Depth.RANGE and (uncertainty := find_uncertainty(product, catalog)):
        holds = how_often_it_holds(reviewed.advice, uncertainty, catalog)
        reviewed = reviewed._replace(uncertainty=uncertainty, holds=holds, band=_band(reviewed, uncertainty))
    if depth >= Depth.WHAT_IF:
        reviewed = reviewed._replace(details=Details(find_flips(reviewed.advice[selected]), levers(result)))
    if depth >= Depth.OUTLOOK:
        reviewed = reviewed._replace(outlook=outlook(product, catalog))
    return reviewed


def _best_block_edit(current: Estimate) -> PricedEdit | None:
    return next(iter(saving_edits(current, block_edits(current))), None) if len(current.plan.blocks) > 1 else None


def _if_it_beats(edit: PricedEdit | None, advice: Advice) -> PricedEdit | None:
    """No setting mends a timestamp above a breakpoint, so such an edit is recommended first.

    One that moves text has to be tested, and must save more than one that only changes a breakpoint.
    """
    if not edit:
        return None
    margin = WORTH_BUILDING_SHARE if changes_prompt(advice.current.result, edit.result) else TRIVIAL
    return edit if edit.result.per_task.cached < advice.recommended.cost * (1 - margin) else None


def _instead_of_turning_off(steps: Sequence[NextStep], advised: Product) -> NextStep | None:
    """A prefix that keeps breaking is better mended than left uncached, as the audit of its log says too."""
    for step in (step for step in steps if step.kind is StepKind.UNEXPECTED_MISSES):
        is_turned_off = advised.results[step.workload].plan.scenario.caching == "off"
        if is_turned_off and step.product.cost("month") < advised.cost("month"):
            return step
    return None


def _better_breakpoints(steps: Sequence[NextStep], advised: Product) -> NextStep | None:
    """Several changes of breakpoint at once, where that beats the advice for a lone workload."""
    if len(advised.results) > 1:
        return None
    settings = (step for step in steps if step.work is Work.SETTING)
    return next((step for step in settings if saves_enough(step.after, advised.results[0])), None)


def _band(reviewed: Review, uncertainty: Uncertainty) -> dict[Period, list[Spread]]:
    """By hit rate every sample's whole line is known. Along traffic only the range of the bill itself is."""
    curves, results = reviewed.curves, [sample.results[reviewed.selected] for sample in uncertainty.samples]
    if not results or curves.axis not in HIT_AXES or reviewed.result.plan.scenario.caching != "on":
        return {}

    def spread(x: float, period: Period) -> Spread:
        def bill(result: Estimate) -> float:
            return dollars_by_hits(result.per_task, curves.axis, x) * result.tasks_per(period)

        return Spread.of(map(bill, results)).holding(bill(reviewed.result))

    return {period: [spread(x, period) for x in curves.xs] for period in get_args(Period)}
