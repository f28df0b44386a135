"""`cachecost advise`: the strategies on offer, cheapest first."""

from argparse import ArgumentParser, Namespace
from typing import Any

from ...model.analysis.review import Review
from .. import sources
from ..render import terminal
from ..views import calculator, prompt_text
from ..views.advice import describe
from ..views.caveats import caveats, remarks
from ..views.layout_verdict import instruction
from ..views.scope import second_prompt, with_notes
from .common import print_json
from .scenario_arguments import add_scenario, read_sources


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_scenario(parser, "period")


def run(options: Namespace) -> int:
    workspace, prompt = read_sources(options)
    notes = second_prompt(workspace.other_prompt)
    found, period = workspace.review(sources.catalog()), workspace.view.period
    if not options.json:
        document = prompt_text.added_to(calculator.advice_document(found, period), prompt)
        print(terminal.text(with_notes(document, notes)))
        return 0
    whole = {"verdict": calculator.recommendation(found, period).text} | _as_json(found, found.selected)
    if found.product.workloads[0].name:
        whole["workloads"] = [
            {"name": each.name} | _as_json(found, number) for number, each in enumerate(found.product.workloads)
        ]
    print_json(whole | {"notes": [*prompt_text.notes(prompt), *notes, *whole["notes"]]})
    return 0


def _as_json(found: Review, number: int) -> dict[str, Any]:
    advice, edit, result = found.advice[number], found.edits[number], found.product.results[number]
    rows = [
        {
            "name": option.name,
            "description": describe(option),
            "per_day": option.result.cost("day"),
            "per_month": option.result.cost("month"),
            "hit_rate": option.result.hit_rate,
            "scenario": option.scenario.as_text(),
        }
        for option in advice.options
    ]
    return {
        "recommended": advice.recommended.name,
        "winner": advice.winner.name,
        "current": advice.current.name,
        "edit": edit
        and {
            "description": instruction(edit),
            "per_month": edit.result.cost("month"),
            "scenario": edit.result.plan.scenario.as_text(),
        },
        "holds": found.holds[number] if found.holds else None,
        "options": rows,
        "notes": [*remarks(result), *caveats(result)],
    }
