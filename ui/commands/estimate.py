"""`cachecost estimate`: the bill with and without caching."""

from argparse import ArgumentParser, Namespace
from typing import get_args

from ...model import estimate
from ...model.estimate import Period
from .. import sources
from ..views import bill_tables, summary
from .common import print_json, print_parts
from .scenario_arguments import add_scenario, read_workspace


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_scenario(parser, "period")


def run(options: Namespace) -> int:
    workspace = read_workspace(options)
    result, period = estimate(workspace.scenario, sources.catalog()), workspace.view.period
    plan, verdict = result.plan, summary.verdict(result, period)
    if not options.json:
        print_parts(verdict, summary.overflow(plan), bill_tables.bills(result, period), summary.assumptions(plan))
        return 0
    bills = {each: result.per(each) for each in get_args(Period)}
    print_json(
        {
            "verdict": verdict.text,
            "model": plan.model.id,
            "priced_on": plan.scenario.priced_on,
            "ttl": plan.ttl.name,
            "hit_rate": result.hit_rate,
            "read_share": result.read_share,
            **{f"per_{each}": bill._asdict() | {"saving": bill.saving} for each, bill in bills.items()},
            "break_even": result.break_even,
            "notes": summary.notes(plan),
        }
    )
    return 0
