"""`cachecost advise`: the strategies on offer, cheapest first."""

from argparse import ArgumentParser, Namespace

from ...model import advise
from ...model.analysis.what_if import find_flips
from .. import sources
from ..views import advice_text, summary
from .common import print_json, print_parts
from .scenario_arguments import add_scenario, read_workspace


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_scenario(parser, "period")


def run(options: Namespace) -> int:
    workspace = read_workspace(options)
    advice, period = advise(workspace.scenario, sources.catalog()), workspace.view.period
    verdict, plan = advice_text.verdict(advice, find_flips(advice), period), advice.current.result.plan
    if not options.json:
        print_parts(verdict, summary.overflow(plan), advice_text.options(advice, period), summary.assumptions(plan))
        return 0
    rows = [
        {
            "name": option.name,
            "description": advice_text.describe(option),
            "per_day": option.result.per_day.cached,
            "per_month": option.result.per_month.cached,
            "hit_rate": option.result.hit_rate,
            "scenario": option.scenario.as_text(),
        }
        for option in advice.options
    ]
    print_json(
        {
            "verdict": verdict.text,
            "winner": advice.winner.name,
            "current": advice.current.name,
            "options": rows,
            "notes": summary.notes(plan),
        }
    )
    return 0
