"""The list of next steps in words. Every page shows the same one."""

from collections.abc import Iterator
from typing import Any

from ...model import Estimate, Period, Product
from ...model.analysis.layout.documents import document_places, documents_cached
from ...model.analysis.layout.edits import PricedEdit
from ...model.analysis.next_steps import NextStep, StepKind, Work
from ...model.analysis.review import Review
from ...model.analysis.strategy.options import Option
from ..document import Controls, Note, Section, Verdict
from ..figures import counted, in_one_format, money
from ..form import Label, Menu
from ..table import Table
from .advice import LABEL, action
from .how_to import how_to, markers_to_drop
from .layout_verdict import instruction, lifetimes
from .phrases import comparable_product_period, named, saved, sentence_case

TITLE = "Next steps"
CHANGES_PROMPT = "changes what the model sees"
SEE_LAYOUT = " (see Prompt layout)"
WORK = {Work.SETTING: "A setting", Work.CODE: "A code change", Work.BUILDING: "Something to build"}


def sections(review: Review, period: Period) -> list[Section]:
    if not review.steps:
        return []
    choices = {"": "Choose a step…"} | {step.key: sentence(step, review.product) for step in review.steps}
    apart = [Note("Each is priced by itself, so their savings do not add up.")] if len(review.steps) > 1 else []
    menu = Controls("strategies", [Menu(Label("step", "Take one"), {"": choices}, "", "step")])
    return [Section(TITLE, [table(review, period), *apart, menu])]


def table(review: Review, period: Period) -> Table:
    product, period = review.product, comparable_product_period(review.product, period)
    rows = [
        [
            sentence(step, product),
            f"{WORK[step.work]}; {CHANGES_PROMPT}" if step.changes_prompt else WORK[step.work],
            money(product.cost(period) - step.product.cost(period)),
        ]
        for step in review.steps
    ]
    return Table(TITLE, ["Step", "What it takes", f"Saves a {period}"], in_one_format(rows), shows_title=False)


def recommendation(step: NextStep, product: Product, period: Period) -> Verdict:
    how = f"{markers_to_drop(step.after, step.before)} {how_to(step.after, step.before)}".strip()
    if step.kind is StepKind.UNEXPECTED_MISSES:
        how = "Look for text that changes above a breakpoint: Prompt layout compares two requests. If none does, turn caching off."
    return Verdict(with_saving(step, product, period), how, label=LABEL)


def with_saving(step: NextStep, product: Product, period: Period) -> str:
    return f"{sentence(step, product)}: it saves {saved(product, step.product, comparable_product_period(product, period))}."


def beside_advice(review: Review, period: Period) -> Iterator[str]:
    """Whether the recommendation changes the prompt, and the first step if that saves more than it does."""
    if any(step.changes_prompt and step.after is review.recommended(step.workload) for step in review.steps):
        yield f"The recommended step {CHANGES_PROMPT}, so test it first."
    if review.steps and review.advised and saves_more(review.steps[0].product, review.advised):
        yield largest(review, period)


def saves_more(one: Product, other: Product) -> bool:
    return one.cost("task") < other.cost("task") * (1 - 1e-9)


def largest(review: Review, period: Period) -> str:
    first, product = review.steps[0], review.product
    said, saving = sentence(first, product), saved(product, first.product, comparable_product_period(product, period))
    caution = f", but {CHANGES_PROMPT}" if first.changes_prompt else ""
    return f"The largest step is to {said[0].lower()}{said[1:]}: that saves {saving}{caution}."


def sentence(step: NextStep, product: Product) -> str:
    where = f" in {named(product.workloads[step.workload].name)}" if len(product.results) > 1 else ""
    return sentence_case(_what_to_do(step)) + where


def as_json(step: NextStep, product: Product) -> dict[str, Any]:
    return {
        "kind": step.kind,
        "workload": product.workloads[step.workload].name or None,
        "description": sentence(step, product),
        "saves_per_month": product.cost("month") - step.product.cost("month"),
        "per_month": step.product.cost("month"),
        "effort": step.work,
        "changes_prompt": step.changes_prompt,
    }


def _what_to_do(step: NextStep) -> str:
    plan = step.after.plan
    if isinstance(step.detail, Option):
        return action(step.detail, Option("current", (), step.before))
    if isinstance(step.detail, PricedEdit):
        return instruction(step.detail)
    if step.kind is StepKind.DOCUMENTS:
        count, places = documents_cached(step.after), document_places(plan.blocks)
        if not count:
            return f"cache nothing from {named(plan.blocks[places[0]].name)} on"
        return f"cache {counted(count, 'document')}, up to {named(plan.blocks[places[count - 1]].name)}"
    if step.kind is StepKind.BEST_LAYOUT:
        return f"use the best layout, on {' and '.join(lifetimes(step.after))}{SEE_LAYOUT}"
    if step.kind is StepKind.COMPACTION:
        return how_to_cut(step.after)
    if step.kind is StepKind.UNEXPECTED_MISSES:
        return "stop the unexpected misses"
    return "send all of a task's calls to one host (sticky routing)"


def how_to_cut(after: Estimate) -> str:
    length, left = after.plan.scenario.compact_at, after.plan.prompt.summary
    if not after.plan.prompt.summarises:
        return f"trim the history to {left:,} tokens when it is full, in place of sliding"
    return f"compact at {length:,} tokens" if length else "stop compacting early"
