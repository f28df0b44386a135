"""`cachecost diff`: how much of the second of two requests the cache serves, and what the rest costs."""

from argparse import ArgumentParser, Namespace
from typing import Any

from ...model import InputError, Scenario
from ...model.diff.comparison import Comparison, Outcome, compare_requests
from ...readers.requests import MOST_BYTES, read_pair
from .. import sources
from ..views import diff_text
from ..workspace import View
from .common import print_document, print_json, read_input, read_value


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("first", metavar="A.json", help="a request body, or - for standard input")
    parser.add_argument("second", metavar="B.json", help="the request after it")
    parser.add_argument("--model", help="the model of bodies that name none, or none that the catalog knows")
    parser.add_argument("--reported-tokens", metavar="TOKENS", help=View.fields()["reported_tokens"].input.help)
    parser.add_argument(
        "--prefix-only", action="store_true", help="exit 0 if they differ only behind the cached prefix"
    )
    parser.add_argument("--min-read-share", metavar="SHARE", help="exit 0 only if the cache serves at least this share")


def run(options: Namespace) -> int:
    catalog = sources.catalog()
    first, second = read_pair(*(read_input(options, name, MOST_BYTES) for name in (options.first, options.second)))
    floor = read_value(options, "min_read_share", like=Scenario.fields()["hit_rate"])
    reported = read_value(options, "reported_tokens", like=View.fields()["reported_tokens"])
    found = compare_requests(first, second, catalog, reported, catalog[options.model] if options.model else None)
    if options.json:
        print_json(_as_json(found))
    else:
        print_document(diff_text.document(found))

    if found.outcome is Outcome.REJECTED:
        return 1
    if floor is not None:
        if found.read_share is None:
            raise InputError("min_read_share", "cannot be checked without a known model and prompt size.")
        return int(found.read_share < floor)
    return int(not found.is_intact if options.prefix_only else bool(found.divergence))


def _as_json(found: Comparison) -> dict[str, Any]:
    divergence, read = found.divergence, found.reading.read
    return {
        "read_share": found.read_share,
        "rejected": found.outcome is Outcome.REJECTED,
        "diverges_at": divergence and divergence.path,
        "cause": found.cause,
        "change": divergence and divergence.change,
        "prefix_intact": found.is_intact,
        "verdict": diff_text.verdict(found).text,
        "api": found.second.request.api,
        "model": found.model and found.model.id,
        "excerpt": divergence and divergence.excerpt,
        "estimated_tokens": {
            "total": round(found.second.tokens),
            "matching": round(found.matching_tokens),
            "cacheable": round(found.reading.cacheable),
            "read": None if read is None else round(read),
        },
    }
