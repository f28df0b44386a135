"""`cachecost audit`: the bill, the leak and a fitted scenario, from real usage."""

import os
import sys
from argparse import ArgumentParser, Namespace

from ...model import InputError, Scenario
from .. import sources
from ..figures import percent
from ..workspace import Workspace
from .common import print_json, print_parts


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument(
        "paths", nargs="+", metavar="PATH", help="a log, export or response, gzipped or not, or a folder"
    )
    parser.add_argument(
        "--min-hit-rate", metavar="SHARE", help="exit 1 if less than this share of prompt tokens was read"
    )
    parser.add_argument("--model", help="the model of records that name none")
    parser.add_argument("--priced-on", metavar="DATE", help="the price date of records without a time (default: today)")


def run(options: Namespace) -> int:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # nothing here multiplies matrices, and its threads start slowly
    from ...model.audit.audit import audit
    from ...readers.log_files import read_paths
    from ..views import audit_text

    catalog, fields = sources.catalog(), Scenario.fields()
    try:
        floor = fields["hit_rate"].clean(options.min_hit_rate)
    except InputError as error:
        raise InputError("min_hit_rate", error.problem) from None
    undated = fields["priced_on"].clean(options.priced_on) if options.priced_on else sources.preset().priced_on
    unnamed = catalog[options.model] if options.model else None
    found = audit(read_paths(options.paths, _show_progress), catalog, undated, unnamed)
    verdict, left_out, has_bill = audit_text.verdict(found), audit_text.left_out(found), bool(len(found.priced.rows))
    if options.json:
        print_json(
            {
                "verdict": verdict.text,
                "calls": found.calls,
                "buckets": found.buckets,
                "tokens": found.tokens,
                "advisor_tokens": found.advisor_tokens,
                "hit_rate": {"tokens": found.tokens.read_share, "calls": found.hit_rate},
                "cost": {name: getattr(found, name) if has_bill else None for name in ("billed", "uncached", "saving")},
                "reported_cost": found.reported,
                "unpriced": dict(found.unpriced),
                "unreadable_lines": found.reading.unreadable,
                "skipped_files": found.reading.skipped_files,
                "lost": {cause.name.lower(): dollars for cause, dollars in found.lost.items()},
                "prefix_hashes": dict(zip(("distinct", "requests"), found.hashes, strict=True)),
                "replay": found.replay,
                "keepalive_pings": found.ping_caps,
                "fits": [
                    {
                        "calls": fit.calls,
                        "billed": fit.billed,
                        "forecast": fit.forecast,
                        "scenario": fit.result.plan.scenario.as_text(),
                    }
                    for fit in found.fits
                ],
                "notes": [*left_out, audit_text.replay_note(found)],
            }
        )
    else:
        tables = (audit_text.tokens(found), audit_text.causes(found), audit_text.replay(found))
        print_parts(
            verdict,
            *(f"Not in this bill: {line}" for line in left_out),
            *tables,
            audit_text.replay_note(found),
            audit_text.fits(found),
            audit_text.facts(found),
        )
        if found.fits:
            print(
                f"\nOpen in the calculator: {Workspace.of(found.fits[0].result.plan.scenario).link(sources.LOCAL_ADDRESS)}"
            )
    if floor is not None and found.tokens.read_share < floor:
        print(
            f"cachecost: {percent(found.tokens.read_share)} of prompt tokens were read, below {percent(floor)}.",
            file=sys.stderr,
        )
        return 1
    return 0


def _show_progress(share: float) -> None:
    if sys.stderr.isatty():
        print(f"\rReading… {share:.0%}" if share < 1 else "\r\033[K", end="", file=sys.stderr, flush=True)
