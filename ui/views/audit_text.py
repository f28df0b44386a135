"""An audit as one document, for the page, the terminal and every export."""

from ...model.audit.against import ForecastCheck
from ...model.audit.audit import Audit
from ...model.audit.groups import GroupRanking
from ...model.audit.series import BillOverTime, GapHistogram
from .. import palette
from ..document import Beside, Chart, Document, Facts, Note, Part, Picture, Section, Slot, Stack, Verdict
from ..figures import amount, counted, in_one_format, money, percent
from ..table import Table
from . import audit_fixes, audit_forecast
from .audit_facts import facts, how_read, left_out, priced_as, spent, spent_against, unknowns

# Where the page puts its own parts.
ACTIONS, GROUPS, READING = "actions", "groups", "reading"


def document(
    audit: Audit,
    groups: GroupRanking | None = None,
    comparison: ForecastCheck | None = None,
    link: str = "",
    on_page: bool = False,
) -> Document:
    """`link` opens the fitted scenario."""
    parts: list[Part] = [verdict(audit)]
    if missing := left_out(audit, on_page):
        parts.append(Note("Not in this bill:", is_warning=True, items=missing))
    if unknown := unknowns(audit):
        parts.append(Note("Unknown, as the log does not record it:", items=unknown))
    parts.append(Slot(ACTIONS))
    if comparison:
        parts += audit_forecast.comparison(comparison, audit)
    answer = Stack([audit_fixes.fixes(audit), tokens(audit)])
    parts.append(Beside([_time_picture(audit.over_time), answer]) if audit.over_time else answer)
    parts += [Facts(priced_as(audit)), Slot(READING)]
    details = []
    if groups:
        parts += audit_fixes.who_leaks(groups, GROUPS if on_page else "")
        details += [] if on_page else audit_fixes.other_groups(groups)
    if audit.prices.models:
        why = Stack([audit_fixes.causes(audit), audit_fixes.replay(audit), Note(replay_note(audit))])
        details.append(Section("Causes and replay", [Beside([_gaps_picture(audit.gaps), why]) if audit.gaps else why]))
    if audit.fits:
        details.append(Section("The log as a scenario", audit_forecast.fitted(audit)))
    details.append(Section("What this bill is for", [Facts(facts(audit)), Facts(how_read(audit.report))]))
    return Document(parts, details, link=link)


def verdict(audit: Audit) -> Verdict:
    if not audit.has_bill:
        return Verdict("None of this usage can be priced.", _hits(audit), is_loss=True)
    is_disputed = bool(audit.own_charge and audit.own_charge.differs)
    is_in_doubt = audit.is_partial or is_disputed or bool(audit.report.without_output)
    saving = 0 if audit.counts.read_share is None else audit.saving
    return Verdict(
        f"{_subject(audit)} cost {_cost(audit)}.{_own_charge(audit) if is_disputed else ''}",
        f"{_hits(audit)} {audit_fixes.advice(audit)}".strip(),
        is_loss=saving < 0,
        is_neutral=not saving or (saving > 0 and is_in_doubt),
    )


def _subject(audit: Audit) -> str:
    report, counts = audit.report, audit.counts
    if audit.is_partial:
        is_unreadable = report.unreadable or report.missing_files
        why = "could not be read" if is_unreadable else "needs an answer" if report.questions else "has no price"
        return f"Part of the usage {why}, and is missing. The rest"
    if counts.buckets or not counts.calls:
        return "This usage"
    return f"These {counts.calls:,} calls" if counts.calls > 1 else "This call"


def _cost(audit: Audit) -> str:
    dollars, uncached, change = spent_against(audit.billed, audit.uncached)
    if not audit.prices.models:
        return f"{dollars} by the file's own charge"
    billed = f"{dollars} without output" if audit.report.without_output else dollars
    if audit.counts.read_share is None:
        return f"{billed} if nothing was {'read from the cache' if audit.saving else 'cached'}"
    if not audit.saving:
        return f"{billed}: the same as uncached"
    return f"{billed}: caching {'saved' if audit.saving > 0 else 'lost'} {change} against {uncached} uncached"


def _own_charge(audit: Audit) -> str:
    assert audit.own_charge
    records, theirs, ours = audit.own_charge[:3]
    if records == len(audit.records) - audit.unpriced.total():
        return f" The file's own charge is {spent(theirs)}."
    theirs_shown, ours_shown, _ = spent_against(theirs, ours)
    return f" For {counted(records, 'record')}, the file's own charge is {theirs_shown} against our {ours_shown}."


def _hits(audit: Audit) -> str:
    counts = audit.counts
    if counts.read_share is None:
        return "The log does not count cached tokens, so the share read from the cache is unknown."
    hits = f"{percent(counts.read_share)} of prompt tokens were read from the cache"
    if counts.hit_rate is not None and counts.calls > 1:
        hits += f", and {percent(counts.hit_rate)} of calls hit it"
    return f"Where the log counts them, {hits}." if audit.unrecorded.reads else f"{hits}."


def tokens(audit: Audit) -> Table:
    counts, dollars = audit.list_priced if audit.prices.models else audit.tokens, audit.dollars
    kinds = [
        ("Read", counts.read, dollars.read),
        ("Written", counts.write, dollars.write),
        ("Plain input", counts.input, dollars.fresh),
        ("Output", counts.output, dollars.output),
    ]
    tints = [palette.READ, palette.WRITE, palette.FRESH, palette.OUTPUT]
    if not audit.prices.models:
        return Table("Tokens", ["", "Tokens"], [[name, amount(count)] for name, count, _ in kinds], tints=tints)
    reads, writes = audit.unrecorded[:2]
    is_unknown = {"Read": reads, "Written": reads + writes, "Output": len(audit.report.without_output)}
    rows = [
        [name, "unknown", ""] if is_unknown.get(name) and not count else [name, amount(count), money(cost)]
        for name, count, cost in kinds
    ]
    if others := sum(audit.tokens) - sum(counts):
        rows.append(["Without a list price", amount(others), ""])
    if audit.own_charge and audit.own_charge.stands_in:
        rows.append(["The file's own charge", "", money(sum(audit.own_charge.stands_in.values()))])
    rows += [["Billed", "", money(audit.billed)], ["Uncached", "", money(audit.uncached)]]
    return Table("The bill", ["The bill", "Tokens", "Whole log"], in_one_format(rows), len(rows) - 2, tints)


def replay_note(audit: Audit) -> str:
    if audit.replays:
        note = "In a replay only expiry changes: other misses stay misses."
        if audit.may_lack_markers:
            note += (
                " Calls without a breakpoint get one on the prefixes where it pays, if the log shows what they share."
            )
        if audit.counts.buckets:
            note += " Sums of calls stay as they were billed."
        return note
    if audit.counts.buckets:
        return "Sums of calls give no gaps between calls, so they cannot be replayed."
    if audit.undated or not audit.has_bill:
        return "Calls without a time or a price cannot be replayed."
    return "These calls have no TTL to choose, so there is nothing to replay."


def _time_picture(over_time: BillOverTime) -> Picture:
    def chart() -> Chart:
        from ..charts.usage import time_chart

        return time_chart(over_time)

    return Picture(chart)


def _gaps_picture(gaps: GapHistogram) -> Picture:
    def chart() -> Chart:
        from ..charts.usage import gaps_chart

        return gaps_chart(gaps)

    return Picture(chart)
