"""Where a log leaks, who leaks, and what to change."""

from ...model.audit.audit import Audit
from ...model.audit.causes import Cause
from ...model.audit.fixes import OFF, CacheSetting, Fix, Remedy
from ...model.audit.groups import NO_LABEL, GroupRanking, LogGroup
from ..document import Note, Part, Section, Slot, Verdict
from ..figures import amount, counted, in_one_format, money
from ..table import Table
from .audit_facts import spent, spent_against
from .phrases import shortened

CAUSES = {
    Cause.FIRST_WRITE: ("First write", "New tokens have to be written once"),
    Cause.EXPIRED: ("Expired", "The gap reached the TTL"),
    Cause.BROKE_INSIDE_TTL: ("Broke inside the TTL", "The prompt changed, or was cut"),
    Cause.UNDER_MINIMUM: ("Under the minimum", "The prompt was too short to cache"),
    Cause.MODEL_SWITCH: ("Model switch", "A conversation changed model"),
    Cause.CONCURRENT_START: ("Concurrent start", "It started before the write was done"),
    Cause.NEVER_MARKED: ("Never marked", "Long enough, but not cached"),
    Cause.UNKNOWN: ("Unknown", "The log cannot tell"),
}
_REMEDIES = {
    Remedy.RETIME: "Use the {setting}",
    Remedy.TURN_OFF: "Turn caching off",
    Remedy.MARK: "Add a breakpoint, on the {setting}",
    Remedy.PAD: "Pad the prefix to the minimum, on the {setting}",
    Remedy.KEEP_INTACT: "Keep the cached text unchanged",
    Remedy.KEEP_MODEL: "Keep each conversation on its first model",
    Remedy.STAGGER: "Send one call first, and the rest once it answers",
    Remedy.TRIM_IN_BLOCKS: "Trim the history in blocks, and not a little on every call",
}
_ON_SHOW = 5
_LONGEST_NAME = 80


def setting_name(setting: CacheSetting) -> str:
    if setting == OFF:
        return "off"
    return f"{setting.ttl} TTL + up to {counted(setting.pings, 'ping')}" if setting.pings else f"{setting.ttl} TTL"


def remedy(fix: Fix) -> str:
    text = _REMEDIES[fix.remedy].format(setting=fix.setting and setting_name(fix.setting))
    is_unseen = fix.remedy == Remedy.MARK and fix.cause == Cause.UNKNOWN
    return f"If these calls are not cached yet, {text[0].lower()}{text[1:]}" if is_unseen else text


def _saves(fix: Fix) -> str:
    """A log does not show how much of an uncached prompt is stable, or how often to trim, so those savings are ceilings."""
    up_to = "up to " if fix.remedy in (Remedy.MARK, Remedy.PAD, Remedy.TRIM_IN_BLOCKS) else ""
    return f"{remedy(fix)}: that would have saved {up_to}{spent(fix.saving)}."


def advice(audit: Audit) -> str:
    if audit.fixes and audit.fixes[0].remedy == Remedy.TURN_OFF and not (audit.tokens.read or audit.counts.hashes):
        return f"{_saves(audit.fixes[0])} If the prompts are meant to start alike, look first for text that changes."
    if audit.fixes:
        return _saves(audit.fixes[0])
    if audit.counts.calls > 1 and audit.may_lack_markers and not audit.counts.hashed_calls and not audit.tokens.read:
        return "The log does not show that caching would pay. A prefix_hash or task column would let it tell."
    if audit.replays and audit.counts.calls > 1 and audit.counts.read_share is not None:
        return "No change that the log can test would have saved enough to matter."
    return ""


def fixes(audit: Audit) -> Table:
    rows = [[remedy(fix), CAUSES[fix.cause][0], money(fix.saving)] for fix in audit.fixes]
    if len(rows) > 1:
        rows.append(["All together", "Not their sum: they interact", money(audit.avoidable)])
    return Table("What to change", ["What to change", "Cause", "Saves"], in_one_format(rows), 0 if rows else None)


def causes(audit: Audit) -> Table:
    order = sorted((cause for cause in Cause if audit.lost[cause] > 0), key=lambda cause: -audit.lost[cause])
    rows = [[*CAUSES[cause], money(audit.lost[cause])] for cause in order]
    return Table(
        "Paid above the read price, by cause",
        ["Cause", "What happened", "Extra paid"],
        in_one_format(rows),
        shows_title=False,
    )


def replay(audit: Audit) -> Table:
    rows = [[setting_name(each.setting), money(each.bill), money(each.change, signed=True)] for each in audit.replays]
    best = next((place for place, each in enumerate(audit.replays) if each.setting == audit.recommended), None)
    return Table("Replayed on", ["Replayed on", "Bill", "Against billed"], in_one_format(rows), best)


def who_leaks(groups: GroupRanking, table_slot: str = "") -> list[Part]:
    """A page puts a table of its own in the slot."""
    if not groups.listed:
        return []
    if table_slot:
        return [groups_verdict(groups), Slot(table_slot), *_cut_off(groups)]
    return [groups_verdict(groups), groups_table(groups, groups.listed[:_ON_SHOW], f"By {groups.by}")]


def groups_verdict(groups: GroupRanking) -> Verdict:
    first, label = groups.listed[0], f"Who leaks, by {groups.by}"
    if not first.fixes:
        return Verdict("No group has a fix that saves money.", label=label, is_neutral=True)
    name = f"Calls with no {shortened(groups.by)} leak" if first.name == NO_LABEL else f"{shortened(first.name)} leaks"
    details = [_saves(first.fixes[0])]
    if first.fixes[0].remedy == Remedy.KEEP_INTACT:
        details.append("To see what changes, compare the example request with the one before it.")
    if groups.gains_from_own_ttls:
        own, one, _ = spent_against(groups.billed_on_own_ttls, groups.billed_on_one_ttl)
        details.append(
            f"With each group on its own best TTL the bill would have been {own}, against {one} on the best for all."
        )
    avoidable, billed, _ = spent_against(first.avoidable, first.billed)
    headline = f"{name} most: {avoidable} of {billed} was avoidable."
    return Verdict(headline, " ".join(details), is_loss=True, label=label)


def other_groups(groups: GroupRanking) -> list[Section]:
    if len(groups.listed) <= _ON_SHOW:
        return []
    title = f"The other {counted(groups.number - _ON_SHOW, 'group')}"
    return [Section(title, [groups_table(groups, groups.listed[_ON_SHOW:], title), *_cut_off(groups)], is_folded=True)]


def _cut_off(groups: GroupRanking) -> list[Note]:
    note = Note(f"The first {len(groups.listed):,} of {groups.number:,} are listed. The totals cover all.")
    return [note] if groups.number > len(groups.listed) else []


def groups_table(groups: GroupRanking, listed: list[LogGroup], title: str) -> Table:
    rows = [
        [
            shortened(group.name, _LONGEST_NAME),
            CAUSES[group.fixes[0].cause][0] if group.fixes else "",
            money(group.avoidable),
            money(group.billed),
            amount(group.calls) if group.calls else "",
            money(group.billed_on_best) if group.best else "",
            setting_name(group.best).replace(" TTL", "") if group.best else "",
            group.example or "",
        ]
        for group in listed
    ]
    name = shortened(groups.by)
    columns = [name, "Main cause", "Avoidable", "Billed", "Calls", "On its best TTL", "Best TTL", "Example request"]
    return Table(title, columns, in_one_format(rows), shows_title=False)
