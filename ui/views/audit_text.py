"""An audit as one document, for the page, the terminal and every export."""

from ...model.audit.against import Comparison
from ...model.audit.audit import Audit
from ...model.audit.groups import Groups
from ...model.audit.series import Gaps, Timeline
from .. import palette
from ..document import Beside, Chart, Document, Facts, Note, Part, Picture, Section, Slot, Stack, Verdict
from ..figures import amount, in_one_format, money, percent
from ..table import Table
from . import audit_fixes, audit_forecast
from .audit_facts import facts, how_read, left_out, priced_as, spent

ACTIONS = "actions"  # where the page puts its buttons


def document(
    found: Audit, groups: Groups | None = None, comparison: Comparison | None = None, link: str = ""
) -> Document:
    """`link` opens the fitted scenario."""
    parts: list[Part] = [verdict(found)]
    if missing := left_out(found):
        parts.append(Note("Not in this bill:", is_warning=True, items=missing))
    parts.append(Slot(ACTIONS))
    answer = Stack([audit_fixes.fixes(found), tokens(found)])
    parts.append(Beside([_time_picture(found.timeline), answer]) if found.timeline else answer)
    if found.priced.models:
        parts.append(Facts(priced_as(found)))
    if comparison:
        parts += audit_forecast.comparison(comparison)
    details = []
    if groups:
        parts += audit_fixes.who_leaks(groups)
        details += audit_fixes.other_groups(groups)
    if found.has_bill:
        why = Stack([audit_fixes.causes(found), audit_fixes.replay(found), Note(replay_note(found))])
        details.append(Section("Causes and replay", [Beside([_gaps_picture(found.gaps), why]) if found.gaps else why]))
    if found.fits:
        details.append(Section("The log as a scenario", audit_forecast.fitted(found)))
    details.append(Section("What this bill is for", [Facts(facts(found)), Facts(how_read(found.reading))]))
    return Document(parts, details, link=link)


def verdict(found: Audit) -> Verdict:
    hits = f"{percent(found.tokens.read_share)} of prompt tokens were read from the cache"
    if found.counts.hit_rate is not None and found.calls > 1:
        hits += f", and {percent(found.counts.hit_rate)} of calls hit it"
    if not found.has_bill:
        return Verdict("None of this usage can be priced.", f"{hits}.", is_loss=True)
    billed, uncached, change = (spent(abs(value)) for value in (found.billed, found.uncached, found.saving))
    effect = "the same as uncached"
    if found.saving:
        effect = f"caching {'saved' if found.saving > 0 else 'lost'} {change} against {uncached} uncached"
    return Verdict(
        f"{_subject(found)} cost {billed}: {effect}.",
        f"{hits}. {audit_fixes.advice(found)}".strip(),
        is_loss=found.saving < 0,
        is_neutral=not found.saving or (found.saving > 0 and found.reading.is_partial),
    )


def _subject(found: Audit) -> str:
    if found.reading.is_partial:
        return f"Part of the input was unreadable. What could be {'priced' if found.unpriced else 'read'}"
    if found.unpriced:
        return "The part that can be priced"
    if found.buckets or not found.calls:
        return "This usage"
    return f"These {found.calls:,} calls" if found.calls > 1 else "This call"


def tokens(found: Audit) -> Table:
    counts, dollars = found.tokens, found.dollars
    kinds = [
        ("Read", counts.read, dollars.read),
        ("Written", counts.write, dollars.write),
        ("Plain input", counts.input, dollars.fresh),
        ("Output", counts.output, dollars.output),
    ]
    tints = [palette.READ, palette.WRITE, palette.FRESH, palette.OUTPUT]
    if not found.has_bill:
        return Table("Tokens", ["", "Tokens"], [[name, amount(count)] for name, count, _ in kinds], tints=tints)
    rows = [[name, amount(count), money(cost)] for name, count, cost in kinds]
    rows += [["Billed", "", money(found.billed)], ["Uncached", "", money(found.uncached)]]
    return Table("The bill", ["The bill", "Tokens", "Whole log"], in_one_format(rows), len(kinds), tints)


def replay_note(found: Audit) -> str:
    if found.replays:
        note = "In a replay only expiry changes: other misses stay misses."
        if found.has_unmarked:
            note += (
                " Calls without a breakpoint get one on the prefixes where it pays, if the log shows what they share."
            )
        if found.buckets:
            note += " Sums of calls stay as they were billed."
        return note
    if found.buckets:
        return "Sums of calls give no gaps between calls, so they cannot be replayed."
    if found.undated or not found.has_bill:
        return "Calls without a time or a price cannot be replayed."
    return "These calls have no TTL to choose, so there is nothing to replay."


def _time_picture(timeline: Timeline) -> Picture:
    def chart() -> Chart:
        from ..charts.usage import time_chart

        return time_chart(timeline)

    return Picture(chart)


def _gaps_picture(gaps: Gaps) -> Picture:
    def chart() -> Chart:
        from ..charts.usage import gaps_chart

        return gaps_chart(gaps)

    return Picture(chart)
