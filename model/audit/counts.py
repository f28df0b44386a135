"""What a log holds, and which counters it lacks."""

from operator import sub
from typing import NamedTuple

import pandas as pd

from ..catalog.tariffs import MILLION
from .log import TOKENS, RecordRole, hit_rate, prompt_tokens
from .prices import LONG, SHORT, PriceList, charges_for_writes


class TokenTotals(NamedTuple):
    input: int  # uncached only
    read: int
    write: int
    output: int


class LogCounts(NamedTuple):
    """They cover every record read, with a price or without."""

    calls: int
    buckets: int
    gateway_hits: int
    searches: int
    tokens: TokenTotals
    advisor_tokens: TokenTotals  # in the bill, but not the user's own prompts
    read_share: float | None  # of the records that count their reads, if any do
    hit_rate: float | None  # likewise, and None for buckets alone
    hashes: int
    hashed_calls: int

    @property
    def has_unstable_prefix(self) -> bool:
        return self.hashes > max(3, 0.8 * self.hashed_calls)


class Unrecorded(NamedTuple):
    """What the priced records leave open. A counter that a format lacks is unknown, not zero."""

    reads: int  # records that do not count them
    writes: int  # records that count reads but not writes, on a model that charges for them
    tokens_without_ttl: int  # written, and priced at the shorter TTL
    more_on_long_ttl: float  # dollars, if they were all on the longer one


def own_tokens(records: pd.DataFrame) -> TokenTotals:
    """The tokens of the user's own calls. Those of advisor steps are counted apart."""
    return TokenTotals(*map(sub, _tokens(records), _advisor_tokens(records)))


def _advisor_tokens(records: pd.DataFrame) -> TokenTotals:
    return _tokens(records.loc[records.role == RecordRole.ADVISOR, TOKENS])


def _tokens(records: pd.DataFrame) -> TokenTotals:
    return TokenTotals(*(int(records[kind].sum()) for kind in TOKENS))


def counts_of(records: pd.DataFrame) -> LogCounts:
    is_call, is_advisor = records.role == RecordRole.CALL, records.role == RecordRole.ADVISOR
    hashed = records.prefix[is_call & (records.prefix != "")]
    tokens = own_tokens(records)
    is_counted = records.counts_reads & ~is_advisor
    counted_prompts = float(prompt_tokens(records)[is_counted].sum())
    return LogCounts(
        calls=int(is_call.sum()),
        buckets=int((records.role == RecordRole.BUCKET).sum()),
        gateway_hits=int((records.role == RecordRole.GATEWAY_HIT).sum()),
        searches=int(records.searches.sum()),
        tokens=tokens,
        advisor_tokens=_advisor_tokens(records),
        read_share=tokens.read / max(1, counted_prompts) if is_counted.any() else None,
        hit_rate=hit_rate(records),
        hashes=hashed.nunique(),
        hashed_calls=len(hashed),
    )


def unrecorded_in(records: pd.DataFrame, prices: PriceList) -> Unrecorded:
    """For records that have a tariff."""
    is_billed = records.role != RecordRole.GATEWAY_HIT
    lacks_writes = is_billed & records.counts_reads & ~records.counts_writes & prices.fact(records, charges_for_writes)
    without_ttl = records.loc[~records.names_ttl, ["write", "tariff"]]
    rates = prices.rates(without_ttl)
    more = without_ttl.write * (rates.write[LONG] - rates.write[SHORT]) / MILLION
    return Unrecorded(
        reads=int((is_billed & ~records.counts_reads).sum()),
        writes=int(lacks_writes.sum()),
        tokens_without_ttl=int(without_ttl.write[more > 0].sum()),
        more_on_long_ttl=float(more.sum()),
    )
