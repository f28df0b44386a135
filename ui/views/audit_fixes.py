"""Where a log leaks, who leaks, and what to change."""

from ...model.audit.audit import Audit
from ...model.audit.causes import Cause
from ...model.audit.fixes import OFF, Fix, Remedy, Strategy
from ...model.audit.groups import NO_LABEL, Group, Groups
from ..document import Note, Part, Section, Verdict
from ..figures import amount, counted, in_one_format, money
from ..table import Table
from .audit_facts import spent
from .phrases import shortened

CAUSES = {
    Cause.FIRST_WRITE: ("First write", "New tokens have to be written once"),
    Cause.EXPIRED: ("Expired", "The gap reached the TTL"),
    Cause.BROKE_INSIDE_TTL: ("Broke inside the TTL", "The prompt changed, or was compacted"),
    Cause.UNDER_MINIMUM: ("Under the minimum", "The prompt was too short to cache"),
    Cause.MODEL_SWITCH: ("Model switch", "A conversation changed model"),
    Cause.CONCURRENT_START: ("Concurrent start", "It started before the write was done"),
    Cause.NEVER_MARKED: ("Never marked", "Long enough, but not cached"),
    Cause.UNKNOWN: ("Unknown", "The log cannot tell"),
}
_REMEDIES = {
    Remedy.RETIME: "Use the {strategy}",
    Remedy.TURN_OFF: "Turn caching off",
    Remedy.MARK: "Add a breakpoint, on the {strategy}",
    Remedy.PAD: "Pad the prefix to the minimum, on the {strategy}",
    Remedy.KEEP_INTACT: "Keep the cached text unchanged",
    Remedy.KEEP_MODEL: "Keep each conversation on its first model",
    Remedy.STAGGER: "Send one call first, and the rest once it answers",
}
_ON_SHOW = 5
_LONGEST_NAME = 80


def strategy_name(strategy: Strategy) -> str:
    if strategy == OFF:
        return "off"
    return f"{strategy.ttl} TTL + up to {counted(strategy.pings, 'ping')}" if strategy.pings else f"{strategy.ttl} TTL"


def remedy(fix: Fix) -> str:
    return _REMEDIES[fix.remedy].format(strategy=fix.strategy and strategy_name(fix.strategy))


def _saves(fix: Fix) -> str:
    """A log does not show how much of an uncached prompt is stable, so those savings are ceilings."""
    up_to = "up to " if fix.remedy in (Remedy.MARK, Remedy.PAD) else ""
    return f"{remedy(fix)}: that would have saved {up_to}{spent(fix.saving)}."


def advice(found: Audit) -> str:
    if found.fixes:
        return _saves(found.fixes[0])
    if found.calls > 1 and found.has_unmarked and not found.counts.hashed_calls and not found.tokens.read:
        return "The log does not show that caching would pay. A prefix_hash or task column would let it tell."
    if found.replays and found.calls > 1:
        return "No change that the log can test would have saved enough to matter."
    return ""


def fixes(found: Audit) -> Table:
    rows = [[remedy(fix), CAUSES[fix.cause][0], money(fix.saving)] for fix in found.fixes]
    if len(rows) > 1:
        rows.append(["All together", "Not their sum: they interact", money(found.avoidable)])
    return Table("What to change", ["What to change", "Cause", "Saves"], in_one_format(rows), 0 if rows else None)


def causes(found: Audit) -> Table:
    order = sorted((cause for cause in Cause if found.lost[cause] > 0), key=lambda cause: -found.lost[cause])
    rows = [[*CAUSES[cause], money(found.lost[cause])] for cause in order]
    return Table(
        "Paid above the read price, by cause",
        ["Cause", "What happened", "Extra paid"],
        in_one_format(rows),
        shows_title=False,
    )


def replay(found: Audit) -> Table:
    rows = [[strategy_name(each.strategy), money(each.bill), money(each.change, signed=True)] for each in found.replays]
    best = next((place for place, each in enumerate(found.replays) if each.strategy == found.recommended), None)
    return Table("Replayed on", ["Replayed on", "Bill", "Against billed"], in_one_format(rows), best)


def who_leaks(groups: Groups) -> list[Part]:
    if not groups.listed:
        return []
    return [groups_verdict(groups), _table(groups, groups.listed[:_ON_SHOW], f"By {groups.by}")]


def groups_verdict(groups: Groups) -> Verdict:
    first, label = groups.listed[0], f"Who leaks, by {groups.by}"
    if not first.fixes:
        return Verdict("No group has a fix that saves money.", label=label, is_neutral=True)
    name = "The calls without one leak" if first.name == NO_LABEL else f"{shortened(first.name)} leaks"
    details = [_saves(first.fixes[0])]
    if first.fixes[0].remedy == Remedy.KEEP_INTACT:
        details.append("To see what changes, compare the example request with the one before it.")
    if groups.gains_from_own_ttls:
        details.append(
            f"With each group on its own best TTL the bill would have been {spent(groups.billed_on_own_ttls)}, "
            f"against {spent(groups.billed_on_one_ttl)} on the best for all."
        )
    headline = f"{name} most: {spent(first.avoidable)} of {spent(first.billed)} was avoidable."
    return Verdict(headline, " ".join(details), is_loss=True, label=label)


def other_groups(groups: Groups) -> list[Section]:
    if len(groups.listed) <= _ON_SHOW:
        return []
    title = f"The other {counted(groups.number - _ON_SHOW, 'group')}"
    parts: list[Part] = [_table(groups, groups.listed[_ON_SHOW:], title)]
    if groups.number > len(groups.listed):
        parts.append(Note(f"The first {len(groups.listed):,} of {groups.number:,} are listed. The totals cover all."))
    return [Section(title, parts, is_folded=True)]


def _table(groups: Groups, listed: list[Group], title: str) -> Table:
    rows = [
        [
            shortened(group.name, _LONGEST_NAME),
            CAUSES[group.fixes[0].cause][0] if group.fixes else "",
            money(group.avoidable),
            money(group.billed),
            amount(group.calls) if group.calls else "",
            money(group.billed_on_best) if group.best else "",
            strategy_name(group.best).replace(" TTL", "") if group.best else "",
            group.example or "",
        ]
        for group in listed
    ]
    name = shortened(groups.by)
    columns = [name, "Main cause", "Avoidable", "Billed", "Calls", "On its best TTL", "Best TTL", "Example request"]
    return Table(title, columns, in_one_format(rows), shows_title=False)
