"""`cachecost diff`: where the second of two requests stops matching the first."""

from argparse import Namespace
from pathlib import Path

from model.catalog_files import read_start
from model.divergence import compare_requests
from readers.requests import MOST_BYTES, read_pair

from .. import diff_text, sources
from ..table import printable
from ..workspace import View
from .common import print_json, print_parts


def run(options: Namespace) -> int:
    pair = read_pair(*((name, read_start(Path(name), MOST_BYTES)) for name in (options.first, options.second)))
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
