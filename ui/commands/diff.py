"""`cachecost diff`: where the second of two requests stops matching the first."""

from argparse import ArgumentParser, Namespace

from ...model.diff.divergence import compare_requests
from ...readers.requests import MOST_BYTES, read_pair
from .. import sources
from ..table import printable
from ..views import diff_text
from ..workspace import View
from .common import print_json, print_parts, read_input


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("first", metavar="A.json")
    parser.add_argument("second", metavar="B.json")
    parser.add_argument("--reported-tokens", metavar="TOKENS", help=View.fields()["reported_tokens"].input.help)
    parser.add_argument(
        "--prefix-only", action="store_true", help="exit 0 if they differ only behind the cached prefix"
    )


def run(options: Namespace) -> int:
    pair = read_pair(*(read_input(options, name, MOST_BYTES) for name in (options.first, options.second)))
    found = compare_requests(*pair, sources.catalog(), View(reported_tokens=options.reported_tokens).reported_tokens)
    divergence, verdict = found.divergence, diff_text.verdict(found)
    if options.json:
        print_json(
            {
                "diverges_at": divergence and divergence.path,
                "cause": found.cause,
                "change": divergence and divergence.change,
                "prefix_intact": found.outlook is not None,
                "verdict": verdict.text,
                "api": found.second.api,
                "excerpt": divergence and divergence.excerpt,
                "estimated_tokens": {
                    "total": found.total_tokens,
                    "matching": found.matching_tokens,
                    "cacheable": found.cacheable_tokens,
                },
            }
        )
    else:
        print_parts(verdict)
        if divergence:
            before, first, second, after = map(printable, divergence.excerpt)
            print(f"\n- {before}[{first}]{after}\n+ {before}[{second}]{after}")
    return int(not found.outlook if options.prefix_only else bool(divergence))
