"""`cachecost diff`: how much of the second of two requests the cache serves, and what the rest costs."""

from argparse import ArgumentParser, Namespace
from typing import Any

from ...model import InputError, Scenario
from ...model.diff.changing_text import Rate
from ...model.diff.comparison import Comparison, compare_requests
from ...model.diff.pair_cost import PairCost, can_price, price_pair
from ...model.diff.reading import Outcome
from ...readers.requests import MOST_BYTES, read_pair
from .. import sources
from ..views import diff_text, prompt_text
from ..workspace import View
from .common import print_document, print_json, read_input, read_value
from .scenario_arguments import add_workload, read_traffic


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("first", metavar="A.json", help="a request body, or - for standard input")
    parser.add_argument("second", metavar="B.json", help="the request after it")
    parser.add_argument("--model", help="the model of bodies that name none, or none that the catalog knows")
    parser.add_argument("--reported-tokens", metavar="TOKENS", help=View.fields()["reported_tokens"].input.help)
    parser.add_argument("--scenario", metavar="SCENARIO", help="a YAML file or link whose traffic puts it in dollars")
    add_workload(parser)
    parser.add_argument(
        "--changes-every", choices=[rate.value for rate in prompt_text.RATES], help="how often what differs changes"
    )
    parser.add_argument(
        "--prefix-only", action="store_true", help="exit 0 if they differ only behind the cached prefix"
    )
    parser.add_argument("--min-read-share", metavar="SHARE", help="exit 0 only if the cache serves at least this share")


def run(options: Namespace) -> int:
    catalog = sources.catalog()
    first, second = read_pair(*(read_input(options, name, MOST_BYTES) for name in (options.first, options.second)))
    floor = read_value(options, "min_read_share", like=Scenario.fields()["hit_rate"])
    reported = read_value(options, "reported_tokens", like=View.fields()["reported_tokens"])
    scenario = read_traffic(options, second) if options.scenario else None
    assumed = options.model or (scenario.model if scenario and not second.model.value else None)
    found = compare_requests(first, second, catalog, reported, catalog[assumed] if assumed else None)
    rate = Rate(options.changes_every) if options.changes_every else None
    cost = price_pair(found, scenario, catalog, rate) if scenario and can_price(found) else None
    if options.json:
        print_json(_as_json(found, cost))
    else:
        print_document(diff_text.document(found, cost))

    if found.outcome is Outcome.REJECTED:
        return 1
    if floor is not None:
        if found.read_share is None:
            raise InputError("min_read_share", "cannot be checked without a known model and prompt size.")
        return int(found.read_share < floor)
    return int(not found.is_intact if options.prefix_only else bool(found.divergence))


def _as_json(found: Comparison, cost: PairCost | None) -> dict[str, Any]:
    divergence, read = found.divergence, found.reading.read
    return {
        "read_share": found.read_share,
        "rejected": found.outcome is Outcome.REJECTED,
        "diverges_at": divergence and divergence.path,
        "cause": found.cause,
        "change": divergence and divergence.change,
        "prefix_intact": found.is_intact,
        "verdict": diff_text.verdict(found, cost).text,
        "api": found.second.request.api,
        "model": found.model and found.model.id,
        "excerpt": divergence and divergence.excerpt,
        "estimated_tokens": {
            "total": round(found.second.tokens),
            "matching": round(found.matching_tokens),
            "cacheable": round(found.reading.cacheable),
            "read": None if read is None else round(read),
        },
        "per_month": cost
        and {
            "verdict": diff_text.cost_verdict(found, cost).text,
            "as_sent": cost.as_sent.per_month.cached,
            "repaired": cost.repaired and cost.repaired.per_month.cached,
            "uncached": cost.as_sent.per_month.uncached,
            "saving": cost.saving,
            "cost_of_change": cost.cost_of_change,
            "changes_every": cost.rate and cost.rate.value,
            "scenario": cost.as_sent.plan.scenario.as_text(),
            "repaired_scenario": cost.repaired and cost.repaired.plan.scenario.as_text(),
        },
    }
