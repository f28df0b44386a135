"""The calculator's answer as one document, for the page, the terminal and every export."""

from functools import partial

from ...model import Period
from ...model.analysis.review import Review
from ..document import Beside, Chart, Document, Facts, Note, Part, Picture, Section, Slot, Stack, Verdict
from . import advice, assumptions, before_after, bills, outlook, verdict, workloads
from .arithmetic import arithmetic
from .caveats import remarks
from .phrases import named

WHAT_IF = "What would change the answer"
NEED_DETAILS = (WHAT_IF, outlook.AHEAD)  # sections that are empty at any lesser depth
_CHANGES_IN_THE_ANSWER = 6


def document(found: Review, period: Period, title: str = "", link: str = "") -> Document:
    """It holds what the review's depth gives."""
    return Document(answer(found, period), _details(found, period) if found.advice else (), title, link)


def answer(found: Review, period: Period) -> list[Part]:
    """The first screen, and the card. A page fills the slots `apply`, `period`, `toolbar` and `axis`."""
    own, comparison = verdict.verdict(found, period), found.comparison
    parts: list[Part] = [own]
    tables: list[Part] = [_main_table(found, period)]
    if comparison and comparison.changes:  # the comparison leads where there is one
        parts = [before_after.verdict(comparison, period)._replace(detail=f"After the change: {own.text}")]
        tables.insert(0, before_after.changes(comparison, period, _CHANGES_IN_THE_ANSWER))
    if line := verdict.worth_measuring(found):
        parts.append(Note(line))
    if found.advice:
        parts += [Beside([recommendation(found, period), Slot("apply")])]
    picture: list[Part] = [Picture(partial(_workloads_chart, found, period))]
    if len(found.product.results) == 1:
        picture = [Slot("axis"), Picture(partial(_break_even_chart, found, period))]
    widths = (5, 6) if len(found.product.results) == 1 else (3, 2)
    parts.append(Beside([Stack([Slot("period"), *tables, Slot("toolbar")]), Stack(picture)], widths))
    return [*parts, *map(Note, notes(found)), Facts(facts(found))]


def advice_document(found: Review, period: Period) -> Document:
    """The recommendation, with every workload's options."""
    parts: list[Part] = [recommendation(found, period)._replace(label="")]
    for number, (workload, each) in enumerate(zip(found.product.workloads, found.advice, strict=True)):
        parts.append(advice.options(each, period)._replace(title=workload.name, shows_title=bool(workload.name)))
        if found.details and number == found.selected and (flips := advice.flips(found.details.flips, each)):
            parts.append(Note(flips))
    return Document([*parts, *map(Note, notes(found)), Facts(facts(found))])


def recommendation(found: Review, period: Period) -> Verdict:
    if len(found.advice) > 1:
        return workloads.recommendation(found, period)
    if edit := found.edits[0]:
        return advice.edit_first(edit, found.advice[0], period)
    return advice.recommendation(found.advice[0], period, found.holds[0] if found.holds else None)


def notes(found: Review) -> list[str]:
    product = found.product
    if len(product.results) == 1:
        return [*remarks(found.result), *outlook.overflows(found.loads)]
    return [
        f"{named(workload.name)}: {text}"
        for workload, result in zip(product.workloads, product.results, strict=True)
        for text in remarks(result)
    ] + outlook.overflows(found.loads)


def facts(found: Review) -> list[tuple[str, str]]:
    rows = assumptions.assumptions(found.result) if len(found.product.results) == 1 else workloads.facts(found)
    if found.unknowns:
        rows.append(("Ranges", verdict.ranges(found)))
    models = [result.plan.model for result in found.product.results]
    for result in found.comparison.before.results if found.comparison else ():
        if result.plan.model not in models:
            models.append(result.plan.model)
            rows.append(("Before", f"{result.plan.model.name}: {assumptions.price_summary(result.plan)}"))
    return rows


def _main_table(found: Review, period: Period) -> Part:
    return bills.bills(found.product, period) if len(found.product.results) == 1 else workloads.table(found, period)


def _details(found: Review, period: Period) -> list[Section]:
    sections, suffix = [], ""
    if (comparison := found.comparison) and comparison.changes:
        every_change = (
            [before_after.changes(comparison, period)] if len(comparison.changes) > _CHANGES_IN_THE_ANSWER else []
        )
        sections.append(Section("Before and after", [*every_change, before_after.bills(comparison, period)]))
    if len(found.product.results) > 1:
        suffix = f": {named(found.product.workloads[found.selected].name)}"
        chart = Stack([Slot("axis"), Picture(partial(_break_even_chart, found, period))])
        own = Beside([bills.bills(found.product.only(found.selected), period), chart])
        sections.append(Section(f"One workload{suffix}", [own, Facts(assumptions.assumptions(found.result))]))
    options, details = found.advice[found.selected], found.details
    strategies: list[Part] = [advice.options(options, period)._replace(shows_title=False), Slot("strategies")]
    sections.append(Section(f"Strategies, cheapest first{suffix}", strategies))
    sections += outlook.sections(found, period)
    what_if: list[Part] = []
    if details:
        said = [f"For {suffix.removeprefix(': ')}." if suffix else "", advice.flips(details.flips, options)]
        what_if = [Note(" ".join(said).strip()), Picture(partial(_levers_chart, found))]
    sections.append(Section(WHAT_IF, what_if, is_folded=True))
    sections.append(Section("The bill, line by line", [bills.lines(found.product, period)], is_folded=True))
    sections.append(
        Section(f"The arithmetic{suffix}", [arithmetic(found.result)._replace(shows_title=False)], is_folded=True)
    )
    return sections


def _break_even_chart(found: Review, period: Period) -> Chart:
    from ..charts.break_even import break_even_chart

    return break_even_chart(found, period)


def _workloads_chart(found: Review, period: Period) -> Chart:
    from ..charts.workloads import workloads_chart

    return workloads_chart(found, period)


def _levers_chart(found: Review) -> Chart:
    from ..charts.levers import levers_chart

    return levers_chart(found.details.levers if found.details else [], found.result.cost("month"))
