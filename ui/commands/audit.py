"""`cachecost audit`: the bill, the leak and a fitted scenario, from real usage."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...model import InputError, Scenario
from ...model.display import printable
from .. import sources
from ..figures import percent
from ..render import files, terminal
from ..workspace import Workspace, read_flat
from .common import check_output, print_json, write_output

if TYPE_CHECKING:
    from ...model.audit.audit import Audit

_GROUPS_IN_A_TERMINAL = 25
_MOST_OF_THE_BILL = 0.9  # the twelve largest of many tenants are no product, and their link fills a screen


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="+", metavar="PATH", help="a log, export or response, a folder, or - for standard input"
    )
    answers = parser.add_argument_group("answers")
    answers.add_argument("--by", metavar="NAME", help="who leaks, by tenant, route, session, day or any column")
    answers.add_argument("--against", metavar="SCENARIO", help="a scenario file or link to set beside the log")
    answers.add_argument(
        "--min-hit-rate",
        metavar="SHARE",
        help="exit 1 if less than this share of prompt tokens was read, or if part of the input was unreadable",
    )
    answers.add_argument("--json", action="store_true", help="print JSON")
    answers.add_argument(
        "-o", "--output", metavar="FILE", help=f"also write the findings: {', '.join(files.MEDIA_TYPES)}"
    )

    log = parser.add_argument_group("what the log does not say")
    log.add_argument("--model", help="the model of records that name none")
    log.add_argument("--map", action="append", default=[], metavar="FIELD=COLUMN", help="what a column or key means")
    log.add_argument(
        "--input-includes-cached", metavar="true|false", help="whether the input count includes cached tokens"
    )
    log.add_argument("--day-first", metavar="true|false", help="whether 01/02/2027 is the first of February")
    log.add_argument("--count-once", metavar="true|false", help="whether records that may repeat one another do")
    log.add_argument(
        "--totals-include-calls", metavar="true|false", help="whether a file's totals cover the calls in other files"
    )
    log.add_argument("--long-ttl", metavar="true|false", help="whether writes that name no TTL were on the longer one")
    log.add_argument(
        "--hours-a-day", metavar="HOURS", help="for a log under a day: how long such traffic runs; 0 if it is all of it"
    )
    log.add_argument("--priced-on", metavar="DATE", help="the price date of records without a time (default: today)")
    log.add_argument("--regional", action="store_true", help="add the platform's regional surcharge")
    log.add_argument("--discount", metavar="SHARE", help="a negotiated share off every price")


def run(options: Namespace) -> int:
    from ...model.audit.against import compare
    from ...model.audit.groups import as_workloads, who_leaks
    from ..views import audit_forecast, audit_json, audit_text

    # Every flag is checked before the log, which may take a while to read.
    floor = _cleaned("min_hit_rate", options.min_hit_rate, like="hit_rate")
    suffix = _suffix(options) if options.output else None
    forecast = _forecast(options) if options.against else None
    result = _audited(options)
    groups = who_leaks(result, options.by) if options.by else None
    fitted = as_workloads(result, options.by) if options.by else None
    comparison = compare(result, forecast.workloads, sources.catalog(), options.by or "") if forecast else None
    link = (
        Workspace.of(result.fits[0].scenario).link(sources.LOCAL_ADDRESS)
        if result.fits and not result.needs_hours
        else ""
    )
    workloads_link = Workspace(fitted.workloads).link(sources.LOCAL_ADDRESS) if fitted else ""

    if suffix:
        write_output(options, files.render(audit_text.document(result, groups, comparison, link), suffix))
    if options.json:
        print_json(audit_json.keys(result, groups, comparison, workloads_link) | {"link": link or None})
    else:
        shown = groups and groups._replace(listed=groups.listed[:_GROUPS_IN_A_TERMINAL])
        print(terminal.text(audit_text.document(result, shown, comparison)))
        for how in dict.fromkeys(question.how for question in result.report.questions):
            print(f"\n{printable(how)}")
        if result.needs_hours and (result.fits or comparison):
            print(f"\n{audit_forecast.period_note(result)} Pass --hours-a-day 24, or 0 if the log is all of it.")
        if link:
            print(f"\nOpen in the calculator: {link}")
        if link and fitted and fitted.share >= _MOST_OF_THE_BILL:
            print(f"\nOpen as workloads, for {percent(round(fitted.share, 3))} of the bill: {workloads_link}")
    if floor is not None and (failure := _gate(result, floor)):
        print(f"cachecost: {failure}", file=sys.stderr)
        return 1
    return 0


def _audited(options: Namespace) -> "Audit":
    from ...model.audit.audit import audit
    from ...model.audit.prices import Terms
    from ...readers.log_files import read_paths
    from ...readers.merging import combined
    from ...readers.options import ReadOptions, column_map

    catalog = sources.catalog()
    if options.model and not catalog.identify(options.model):
        catalog[options.model]  # raises, with a suggestion
    terms = Terms(
        undated=_cleaned("priced_on", options.priced_on) or sources.preset().priced_on,
        regional=options.regional,
        discount=_cleaned("discount", options.discount) or 0,
        hours_a_day=0
        if options.hours_a_day == "0"
        else _cleaned("hours_a_day", options.hours_a_day, like="active_hours"),
    )
    yes_or_no = ("input_includes_cached", "day_first", "count_once", "totals_include_calls", "long_ttl")
    reading = ReadOptions(
        columns=column_map(options.map),
        model=options.model or "",
        group_by=options.by or "",
        **{flag: _cleaned(flag, getattr(options, flag), like="batch") for flag in yes_or_no},
    )
    return audit(combined(read_paths(options.paths, _show_progress, reading), catalog, terms.undated), catalog, terms)


def _forecast(options: Namespace) -> Workspace:
    from .scenario_arguments import read_keys  # it loads the request readers, which an audit does without

    workspace, problems = read_flat(read_keys(options, options.against), sources.catalog(), sources.preset())
    if problems:
        raise problems[0]
    return workspace


def _cleaned(flag: str, text: str | None, like: str = "") -> Any:
    """As a scenario takes the input of that name."""
    try:
        return None if text is None else Scenario.fields()[like or flag].clean(text)
    except InputError as error:
        raise InputError(flag, error.problem) from None


def _suffix(options: Namespace) -> str:
    suffix = Path(options.output).suffix.lower().removeprefix(".")
    check_output(options)
    if suffix not in files.MEDIA_TYPES:
        raise InputError("output", f"must end in one of .{', .'.join(files.MEDIA_TYPES)}.")
    return suffix


def _gate(result: "Audit", floor: float) -> str | None:
    """Records that do not count cached tokens are taken to have read none, so a pass is certain."""
    tokens = result.tokens
    share = tokens.read / max(1, tokens.input + tokens.read + tokens.write)
    if share < floor and (result.unrecorded.reads or result.counts.read_share is None):
        return "some records do not count cached tokens, so the share of prompt tokens read is not known."
    if share < floor:
        return f"{percent(share)} of prompt tokens were read, below {percent(floor)}."
    if result.report.is_partial:
        return "part of the input was unreadable, so the share of prompt tokens read is not known."
    return None


def _show_progress(share: float) -> None:
    if sys.stderr.isatty():
        print(f"\rReading… {share:.0%}" if share < 1 else "\r\033[K", end="", file=sys.stderr, flush=True)
