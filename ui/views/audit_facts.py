"""What an audit's bill is for, what it leaves out, and how the log was read."""

from collections.abc import Sequence

from ...model.audit.audit import Audit
from ...model.audit.billing import NO_MODEL
from ...model.audit.log import day_of
from ...model.audit.reading import Reading
from ..figures import amount, counted, money, percent

_MOST_NAMED = 12


def spent(dollars: float) -> str:
    """For sentences. A bill is set beside an invoice, so it is not rounded as a forecast is."""
    return money(dollars, brief=1 <= dollars < 10)


def left_out(found: Audit) -> list[str]:
    """What the total does not include. It stands beside the total wherever that is shown."""
    reading, lines = found.reading, []
    if found.unpriced:
        names = _listed([f"{name[:80]} × {count:,}" for name, count in found.unpriced.most_common()])
        lines.append(f"{counted(found.unpriced.total(), 'record')} without a price in the catalog: {names}.")
        if NO_MODEL in found.unpriced:
            lines[-1] += " Choose a model for records that name none."
    if reading.unreadable:
        lines.append(f"{counted(reading.unreadable, 'unreadable line')}, such as {'; '.join(reading.examples[:3])}.")
    if skipped := reading.skipped_files:
        rest = " The others are named below." if len(skipped) > 3 else ""
        lines.append(f"{counted(len(skipped), 'file')} skipped: {' '.join(skipped[:3])}{rest}")
    lines += reading.gaps[:3]
    if searches := found.counts.searches:
        lines.append(f"The fees for {counted(searches, 'web search', 'web searches')}: only tokens are priced.")
    return lines


def priced_as(found: Audit) -> list[tuple[str, str]]:
    return [("Models", _listed([model.name for model in found.priced.models])), ("Prices", _prices(found))]


def facts(found: Audit) -> list[tuple[str, str]]:
    reading, counts = found.reading, found.counts
    lines = [("Log", _log(found))]
    if reading.files:
        lines.append(("Files", _listed(reading.files)))
    if reading.copies:
        lines.append(("Copies", f"{_listed(reading.copies)}: counted once, as every call is in another file too"))
    if len(reading.skipped_files) > 3:
        lines += [("Skipped", sentence) for sentence in reading.skipped_files[3:]]
    if counts.hashed_calls:
        hashes = f"{counted(counts.hashes, 'distinct prefix', 'distinct prefixes')} in {counted(counts.hashed_calls, 'request')}"
        lines.append(
            ("Hashes", f"{hashes}: the prefix changes on nearly every call" if counts.has_unstable_prefix else hashes)
        )
    if reported := found.reported:
        charged = f"It charged {money(reported.theirs)} where these prices give {money(reported.ours)}"
        lines.append(
            ("Gateway", f"{charged}; {reported.agreeing:,} of {counted(reported.records, 'record')} agree within 1%")
        )
    if advisor := sum(counts.advisor_tokens):
        lines.append(
            ("Advisor", f"The bill includes {advisor:,} tokens of advisor steps, which the token totals leave out")
        )
    return lines


def _log(found: Audit) -> str:
    reading = found.reading
    kinds = [
        (found.calls, "call", ""),
        (found.buckets, "sum of calls", "sums of calls"),
        (found.counts.gateway_hits, "answer from a gateway's own cache", "answers from a gateway's own cache"),
    ]
    text = " and ".join(counted(*kind) for kind in kinds if kind[0]) or "No calls"
    text += f" ({', '.join(name for name, count in reading.formats.items() if count)})"
    if found.times:
        first, last = map(day_of, found.times)
        text += f", on {first}" if first == last else f", from {first} to {last}"
    if reading.repeats:
        text += f"; {counted(reading.repeats, 'repeat')} counted once"
    if reading.without_usage:
        text += f"; {counted(reading.without_usage, 'other record')} held no usage"
    return text


def _prices(found: Audit) -> str:
    terms, text = found.terms, "List prices of each call's own date"
    if found.undated:
        text += f" ({amount(found.undated)} without a date, at those of {terms.undated})"
    if terms.regional:
        text += ", with the regional surcharge where a model has one"
    if terms.discount:
        text += f", less {percent(terms.discount)}"
    sources = dict.fromkeys(part for model in found.priced.models for part in model.source.split(" and "))
    return f"{text}, from {' and '.join(sources)}"


def how_read(reading: Reading) -> list[tuple[str, str]]:
    lines = []
    for name, taken in reading.taken.items():
        used = [column if column == field else f"{column} as {field}" for column, field in taken.used.items()]
        lines.append(("Read as", f"{name}, using {_listed(used, 30)}" if used else name))
        if taken.ignored:
            lines.append(("Ignored", _listed(taken.ignored, 30)))
        for included, why in taken.inclusions:
            lines.append(
                ("Input", f"Its count {'includes' if included else 'leaves out'} cached tokens, because {why}")
            )
    if reading.groupable:
        lines.append(("Groups", f"It can be grouped by {_listed(reading.groupable)}"))
    return lines


def _listed(names: Sequence[str], most: int = _MOST_NAMED) -> str:
    shown = ", ".join(name[:200] for name in names[:most])
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown
