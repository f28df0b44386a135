"""What an audit's bill is for, what it leaves out or cannot know, and how the log was read."""

from collections.abc import Sequence

from ...model.audit.audit import Audit
from ...model.audit.log import day_of
from ...model.audit.prices import NO_MODEL
from ...model.audit.reading import Inclusion, ReadReport
from ..figures import Difference, amount, counted, difference, money, percent
from .caveats import price_age

_MOST_NAMED = 12
_CENTS = money(10)


def spent(dollars: float) -> str:
    """For sentences. A bill is set beside an invoice, so it keeps its cents."""
    return spent_against(dollars, 0).first


def spent_against(dollars: float, other: float) -> Difference:
    return difference(dollars, other, like=_CENTS)


def skipped_files(report: ReadReport) -> list[str]:
    """Those that may hold usage. A sentence each."""
    return [*(question.text for question in report.questions), *report.missing_files]


def left_out(audit: Audit, on_page: bool = False) -> list[str]:
    """What the total does not include. It stands beside the total wherever that is shown."""
    report, lines = audit.report, []
    if audit.unpriced:
        names = _listed([f"{name[:80]} × {count:,}" for name, count in audit.unpriced.most_common()])
        lines.append(f"{counted(audit.unpriced.total(), 'record')} without a price in the catalog: {names}.")
        if NO_MODEL in audit.unpriced:
            lines[-1] += " Choose a model for records that name none."
    if report.unreadable:
        lines.append(
            f"{counted(report.unreadable, 'record')} that could not be priced, such as {'; '.join(report.examples[:3])}."
        )
    if skipped := skipped_files(report):
        if on_page and report.questions:
            skipped[0] = f"{report.questions[0].file} needs the answer below."
        rest = " The others are named below." if len(skipped) > 3 else ""
        lines.append(f"{counted(len(skipped), 'file')} skipped: {' '.join(skipped[:3])}{rest}")
    if report.copies:
        lines.append(f"{_listed(report.copies)}: counted once, as every call that was read is in another file too.")
    lines += [f"Output, since {name} has no output_tokens column." for name in report.without_output[:3]]
    if searches := audit.counts.searches:
        lines.append(f"The fees for {counted(searches, 'web search', 'web searches')}: only tokens are priced.")
    return lines


def unknowns(audit: Audit) -> list[str]:
    """What the log does not record, and how the bill treats it."""
    unrecorded, lines = audit.unrecorded, []
    if unrecorded.reads:
        lines.append(
            f"Cached tokens, in {counted(unrecorded.reads, 'record')}. Their input is priced as uncached, "
            "so the bill may differ if they did use the cache."
        )
    if unrecorded.writes:
        lines.append(
            f"Cache writes, in {counted(unrecorded.writes, 'record')}. None are priced, so the bill may be higher."
        )
    if unrecorded.tokens_without_ttl:
        lines.append(
            f"The TTL of {unrecorded.tokens_without_ttl:,} written tokens. They are priced at the shorter one; "
            f"on the longer one the bill is {spent(unrecorded.more_on_long_ttl)} more."
        )
        if audit.seems_on_long_ttl:
            lines[-1] += " Hits after long gaps point to the longer one, so the causes and the scenario assume it."
    return lines


def priced_as(audit: Audit) -> list[tuple[str, str]]:
    lines = []
    if audit.prices.models:
        lines += [("Models", _listed([model.name for model in audit.prices.models])), ("Prices", _prices(audit))]
    if charge := audit.own_charge:
        theirs, ours, _ = spent_against(charge.theirs, charge.ours)
        agreeing = f"{charge.agreeing:,} of {counted(charge.records, 'record')} agree within 1%"
        if audit.prices.models:
            lines.append(("Own charge", f"The file gives {theirs} where this bill has {ours}; {agreeing}"))
        if charge.stands_in:
            names = _listed([f"{name[:80]} ({spent(dollars)})" for name, dollars in charge.stands_in.items()])
            lines.append(("No list price", f"The file's own charge stands in for {names}"))
    return lines


def facts(audit: Audit) -> list[tuple[str, str]]:
    report, counts = audit.report, audit.counts
    lines = [("Log", _log(audit)), ("Files", _listed(report.files))]
    lines += [("Skipped", sentence) for sentence in skipped_files(report)[3:]]
    if report.files_without_usage:
        lines.append(("Other files", _listed([sentence.rstrip(".") for sentence in report.files_without_usage])))
    if counts.hashed_calls:
        hashes = f"{counted(counts.hashes, 'distinct prefix', 'distinct prefixes')} in {counted(counts.hashed_calls, 'request')}"
        lines.append(
            ("Hashes", f"{hashes}: the prefix changes on nearly every call" if counts.has_unstable_prefix else hashes)
        )
    if advisor := sum(counts.advisor_tokens):
        lines.append(
            ("Advisor", f"The bill includes {advisor:,} tokens of advisor steps, which the token totals leave out")
        )
    return lines


def _log(audit: Audit) -> str:
    report, counts = audit.report, audit.counts
    kinds = [
        (counts.calls, "call", ""),
        (counts.buckets, "sum of calls", "sums of calls"),
        (counts.gateway_hits, "answer from a gateway's own cache", "answers from a gateway's own cache"),
    ]
    text = " and ".join(counted(*kind) for kind in kinds if kind[0]) or "No calls"
    text += f" ({', '.join(report.formats)})"
    if audit.times:
        text += f", {_logged_days(audit)}"
    if report.repeats:
        text += f"; {counted(report.repeats, 'repeat')} counted once"
    if report.without_usage:
        text += f"; {counted(report.without_usage, 'other record')} held no usage"
    return text


def _logged_days(audit: Audit) -> str:
    first, last = map(day_of, audit.times or ())
    return f"on {first}" if first == last else f"from {first} to {last}"


def models_and_dates(audit: Audit) -> str:
    """One line for a phone, where `priced_as` is a screen or two down."""
    days = _logged_days(audit) if audit.times else f"on {audit.terms.undated}"
    return f"{_listed([model.name for model in audit.prices.models], 3)} · priced {days}"


def _prices(audit: Audit) -> str:
    terms, models = audit.terms, audit.prices.models
    kind = "Catalog" if terms.regional or terms.discount else "List"
    text = "Your catalog's" if any(model.is_repriced for model in models) else kind
    text += f" prices of each call's own date{f' ({_logged_days(audit)})' if audit.times else ''}"
    if audit.undated:
        text += f" ({amount(audit.undated)} without a date, at those of {terms.undated})"
    if terms.regional:
        text += ", with the regional surcharge where a model has one"
    if terms.discount:
        text += f", less {percent(terms.discount)}"
    stated = (prices.source or model.source for model in models for prices in model.usd_per_mtok)
    text += f", from {' and '.join(dict.fromkeys(part for source in stated for part in source.split(' and ')))}"
    days = [day_of(time) for time in audit.times or ()] + ([terms.undated] if audit.undated else [])
    last = max(days, default=terms.undated)
    age = price_age((model for model in models if model.usd_per_mtok[0].start <= last), last)
    return f"{text}. {age}" if age else text


def how_read(report: ReadReport) -> list[tuple[str, str]]:
    lines = []
    for name in report.formats:
        use = report.column_use[name]
        used = [column if column == field else f"{column} as {field}" for column, field in use.used.items()]
        lines.append(("Read as", f"{name}, using {_listed(used, 30)}" if used else name))
        if use.ignored:
            lines.append(("Ignored", _listed(use.ignored, 30)))
        lines += [("Input", f"Its count {_includes(each)}, because {each.why}") for each in use.inclusions]
    return [*lines, ("Groups", f"It can be grouped by {_listed(report.groupable)}")]


def _includes(inclusion: Inclusion) -> str:
    if inclusion.reads and not inclusion.writes:
        return "includes reads and leaves out writes"
    return "includes cached tokens" if inclusion.reads else "leaves out cached tokens"


def _listed(names: Sequence[str], most: int = _MOST_NAMED) -> str:
    shown = ", ".join(name[:200] for name in names[:most])
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown
