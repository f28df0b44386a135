"""An audit in words and tables."""

from ...model.analysis.advice import TRIVIAL
from ...model.audit.audit import Audit
from ...model.audit.billing import NO_MODEL, day_of
from ...model.audit.fit import Fit
from ...model.audit.reuse import Cause
from .. import palette
from ..document import Verdict
from ..figures import amount, counted, money, percent
from ..table import Table

CAUSES = {
    Cause.FIRST_WRITE: ("First write", "New tokens have to be written once"),
    Cause.EXPIRED: ("Expired", "The replay shows if a TTL or pings help"),
    Cause.BROKE_INSIDE_TTL: ("Broke inside the TTL", "Compare two requests to find what changed"),
    Cause.UNDER_MINIMUM: ("Under the minimum", "Lengthen or pad the prefix"),
    Cause.MODEL_SWITCH: ("Model switch", "Keep a conversation on one model"),
    Cause.CONCURRENT_START: ("Concurrent start", "Send one call first"),
    Cause.NEVER_MARKED: ("Never marked", "Add a breakpoint"),
    Cause.UNKNOWN: ("Unknown", "The log cannot tell"),
}


def verdict(found: Audit) -> Verdict:
    hits = f"{percent(found.tokens.read_share)} of prompt tokens were read from the cache"
    if found.hit_rate is not None:
        hits += f", and {percent(found.hit_rate)} of calls hit it"
    if not len(found.priced.rows):
        return Verdict("None of this usage can be priced.", f"{hits}.", is_loss=True)
    calls = found.calls and not found.buckets
    subject = (f"These {found.calls:,} calls" if found.calls > 1 else "This call") if calls else "This usage"
    if found.unpriced:
        subject = "The part that can be priced"
    billed, uncached, change = (money(abs(value), brief=True) for value in (found.billed, found.uncached, found.saving))
    effect = (
        f"caching {'saved' if found.saving > 0 else 'lost'} {change} against {uncached} uncached"
        if found.saving
        else "the same as uncached"
    )
    leak = max(
        (cause for cause in Cause if cause not in (Cause.FIRST_WRITE, Cause.UNKNOWN)), key=found.lost.__getitem__
    )
    details = [f"{hits}."]
    if found.lost[leak] > found.billed * TRIVIAL:
        details.append(
            f"The largest leak with a known fix is “{CAUSES[leak][0]}”, at {money(found.lost[leak], brief=True)}."
        )
    if (best := best_replay(found)) is not None:
        details.append(f"On {_strategy(found, best)} the bill would have been {money(found.replay[best], brief=True)}.")
    return Verdict(f"{subject} cost {billed}: {effect}.", " ".join(details), is_loss=found.saving < 0)


def best_replay(found: Audit) -> str | None:
    """The simplest replay that is all but the cheapest, if it saves enough to matter."""
    cheapest = min(found.replay.values(), default=found.billed)
    if cheapest >= found.billed * (1 - TRIVIAL):
        return None
    close = [name for name, dollars in found.replay.items() if dollars <= cheapest * (1 + TRIVIAL)]
    return min(close, key=lambda name: (name in found.ping_caps, found.replay[name]))


def _strategy(found: Audit, name: str) -> str:
    pings = f" + up to {counted(found.ping_caps[name], 'ping')}" if name in found.ping_caps else ""
    return f"{name.removesuffix('+keepalive')} TTL{pings}"


def left_out(found: Audit) -> list[str]:
    """What the total does not include. It stands beside the total wherever that is shown."""
    reading, lines = found.reading, []
    if found.unpriced:
        names = [f"{name[:80]} × {count:,}" for name, count in found.unpriced.most_common(8)]
        more = f", and {len(found.unpriced) - len(names)} more" if len(found.unpriced) > len(names) else ""
        hint = " Choose a model for records that name none." * (NO_MODEL in found.unpriced)
        lines.append(
            f"{counted(found.unpriced.total(), 'record')} without a price in the catalog: {', '.join(names)}{more}.{hint}"
        )
    if reading.unreadable:
        lines.append(f"{counted(reading.unreadable, 'unreadable line')}, such as {'; '.join(reading.examples[:3])}.")
    if reading.skipped_files:
        lines.append(f"{counted(len(reading.skipped_files), 'file')} skipped: {' '.join(reading.skipped_files[:3])}")
    lines += reading.gaps[:3]
    if found.searches:
        lines.append(f"The fees for {counted(found.searches, 'web search', 'web searches')}: only tokens are priced.")
    return lines


def tokens(found: Audit) -> Table:
    rows = [
        [name, amount(value)]
        for name, value in zip(("Fresh input", "Read", "Written", "Output"), found.tokens, strict=True)
    ]
    bills = [
        ["Billed", money(found.billed)],
        ["Uncached", money(found.uncached)],
        ["Saving", money(found.saving, signed=True)],
    ]
    has_bill = bool(len(found.priced.rows))
    tints = [palette.FRESH, palette.READ, palette.WRITE, palette.OUTPUT]
    return Table(
        "Tokens and bill",
        ["", "Whole log"],
        [[f"{name} tokens", value] for name, value in rows] + bills * has_bill,
        4 if has_bill else None,
        tints,
    )


def causes(found: Audit) -> Table:
    order = sorted((cause for cause in Cause if found.lost[cause] > 0), key=lambda cause: -found.lost[cause])
    rows = [[CAUSES[cause][0], money(found.lost[cause]), CAUSES[cause][1]] for cause in order]
    return Table("Paid above the read price, by cause", ["Cause", "$ lost", "What to do"], rows)


def replay(found: Audit) -> Table:
    names, best = sorted(found.replay, key=found.replay.__getitem__), best_replay(found)
    rows = [
        [_strategy(found, name), money(found.replay[name]), money(found.replay[name] - found.billed, signed=True)]
        for name in names
    ]
    return Table(
        "The same calls, replayed", ["Strategy", "Bill", "vs billed"], rows, names.index(best) if best else None
    )


def replay_note(found: Audit) -> str:
    if found.buckets:
        return "Bucketed exports give no gaps between calls, so they cannot be replayed."
    if found.replay:
        return "In a replay only expiry changes: misses that were not expiries stay misses."
    if found.undated or not len(found.priced.rows):
        return "Calls without a time or a price cannot be replayed."
    return "These models offer no choice of TTL, so there is nothing to replay."


def fit_label(fit: Fit) -> str:
    return f"{fit.result.plan.model.name}, {fit.result.plan.ttl.name}"


def fits(found: Audit) -> Table:
    rows = [
        [
            fit_label(fit),
            amount(fit.calls),
            money(fit.billed),
            money(fit.forecast),
            percent(round(fit.error, 4), signed=True),
        ]
        for fit in found.fits
    ]
    return Table("Forecast beside billed, input side", ["Fitted to", "Calls", "Billed", "Forecast", "Error"], rows)


def fit_note(fit: Fit, found: Audit) -> str:
    guess = "" if fit.has_times else " The log has no times, so its hit rate is set; enter your own tasks per day."
    if fit.has_times and fit.result.plan.scenario.hit_rate is not None:
        guess = " Its traffic is too mixed to derive a hit rate from, so the measured one is set."
    if fit.calls < found.calls:
        guess += f" The log has {found.calls:,} calls in all, so advice for these may differ from its replay."
    return (
        f"Fitted to {counted(fit.calls, 'logged call')} on {fit_label(fit)}: this scenario forecasts "
        f"{money(fit.forecast)} for their input, against {money(fit.billed)} billed.{guess}"
    )


def facts(found: Audit) -> list[tuple[str, str]]:
    reading, time = found.reading, found.priced.columns.time
    read = [f"{counted(found.calls, 'call')}"] * bool(found.calls) + [counted(found.buckets, "time bucket")] * bool(
        found.buckets
    )
    text = f"{' and '.join(read)} ({', '.join(name for name, count in reading.formats.items() if count)})"
    if len(time) > found.undated:  # undated rows sort last
        first, last = day_of(time[0]), day_of(time[len(time) - found.undated - 1])
        text += f", on {first}" if first == last else f", from {first} to {last}"
    text += f"; {counted(reading.repeats, 'repeat')} counted once" * bool(reading.repeats)
    text += f"; {counted(reading.without_usage, 'other record')} held no usage" * bool(reading.without_usage)
    lines = [("Log", text)]
    if models := found.priced.models:
        more = f" and {len(models) - 6} more" * (len(models) > 6)
        sources = " and ".join(dict.fromkeys(part for model in models for part in model.source.split(" and ")))
        undated = f" ({amount(found.undated)} without a date, at those of {found.undated_on})" * bool(found.undated)
        lines.append(("Models", ", ".join(model.name for model in models[:6]) + more))
        lines.append(("Prices", f"List prices of each call's own date{undated}, from {sources}"))
    distinct, requests = found.hashes
    if requests:
        warning = ": the prefix changes on nearly every call" * (distinct > max(3, 0.8 * requests))
        lines.append(
            (
                "Hashes",
                f"{counted(distinct, 'distinct prefix', 'distinct prefixes')} in {counted(requests, 'request')}{warning}",
            )
        )
    if reported := found.reported:
        agreement = f"{reported.agreeing:,} of {counted(reported.records, 'record')} agree within 1%"
        lines.append(
            (
                "Gateway",
                f"It charged {money(reported.theirs)} where list prices give {money(reported.ours)}; {agreement}",
            )
        )
    if advisor := sum(found.advisor_tokens):
        lines.append(
            ("Advisor", f"The bill includes {advisor:,} tokens of advisor steps, which the token totals leave out")
        )
    return lines
