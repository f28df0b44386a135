"""What a log holds: its calls and tokens, and the charges that a gateway reported."""

from typing import NamedTuple

import numpy as np

from .billing import Priced
from .log import Columns, Log, Mask, Role


class Tokens(NamedTuple):
    input: int  # uncached only
    read: int
    write: int
    output: int

    @classmethod
    def of(cls, calls: Columns, rows: Mask) -> "Tokens":
        return cls(*(int(column.sum(where=rows)) for column in (calls.fresh, calls.read, calls.write, calls.output)))

    @property
    def prompt(self) -> int:
        return self.input + self.read + self.write

    @property
    def read_share(self) -> float:
        return self.read / max(1, self.prompt)


class Counts(NamedTuple):
    """They cover every record read, with a price or without."""

    calls: int
    buckets: int
    gateway_hits: int
    searches: int
    tokens: Tokens
    advisor_tokens: Tokens  # in the bill, but not the user's own prompts
    hit_rate: float | None  # None for buckets alone
    hashes: int
    hashed_calls: int

    @property
    def has_unstable_prefix(self) -> bool:
        return self.hashes > max(3, 0.8 * self.hashed_calls)


class Reported(NamedTuple):
    """For the priced records that carry a gateway's own charge."""

    records: int
    theirs: float
    ours: float
    agreeing: int  # within 1%


def counts_of(log: Log, priced: Priced) -> Counts:
    calls = priced.columns
    if len(priced.rows) < len(log.kind):  # pricing may have moved tokens to writes, and found that a row is a sum
        settled = {name: getattr(log.columns, name).copy() for name in ("fresh", "write", "role")}
        for name, column in settled.items():
            column[priced.rows] = getattr(priced.columns, name)
        calls = log.columns._replace(**settled)
    is_call, is_advisor = calls.role == Role.CALL, calls.role == Role.ADVISOR
    hashed = log.prefix[is_call & np.array([bool(name) for name in log.prefixes])[log.prefix]]
    return Counts(
        calls=int(is_call.sum()),
        buckets=int((calls.role == Role.BUCKET).sum()),
        gateway_hits=int((calls.role == Role.GATEWAY_HIT).sum()),
        searches=int(calls.searches.sum()),
        tokens=Tokens.of(calls, ~is_advisor),
        advisor_tokens=Tokens.of(calls, is_advisor),
        hit_rate=calls.hit_rate,
        hashes=int(np.count_nonzero(np.bincount(hashed))),
        hashed_calls=len(hashed),
    )


def reported_in(priced: Priced) -> Reported | None:
    charged = priced.take(~np.isnan(priced.columns.reported_cost))
    if not len(charged.rows):
        return None
    theirs, ours = charged.columns.reported_cost, charged.billed
    agreeing = int(np.isclose(ours, theirs, rtol=0.01, atol=1e-6).sum())
    return Reported(len(ours), float(theirs.sum()), float(ours.sum()), agreeing)
