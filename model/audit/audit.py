"""A log's bill and diagnosis."""

from collections import Counter
from datetime import date
from typing import NamedTuple

import numpy as np

from ..catalog.schema import Catalog, Model
from .billing import Priced, price_log
from .fit import Fit, fits
from .log import Columns, Log, Mask, Reading, Role
from .replay import replays
from .reuse import Cause, Reuse, trace_reuse, write_premium


class Tokens(NamedTuple):
    input: int  # uncached only
    read: int
    write: int
    output: int

    @classmethod
    def of(cls, calls: Columns, rows: Mask) -> "Tokens":
        return cls(*(int(column[rows].sum()) for column in (calls.fresh, calls.read, calls.write, calls.output)))

    @property
    def read_share(self) -> float:
        return self.read / max(1, self.input + self.read + self.write)


class Reported(NamedTuple):
    """For the priced records that carry a gateway's own charge."""

    records: int
    theirs: float
    ours: float
    agreeing: int  # within 1%


class Audit(NamedTuple):
    """Tokens and hit rates cover every record read. Dollars cover those that have a price."""

    reading: Reading
    calls: int
    buckets: int
    tokens: Tokens
    advisor_tokens: Tokens  # in the bill, but not the user's own prompts
    hit_rate: float | None  # by calls; None for buckets alone
    unpriced: Counter[str]
    priced: Priced
    billed: float
    uncached: float
    reported: Reported | None
    searches: int
    undated: int
    undated_on: date
    hashes: tuple[int, int]  # distinct prefix hashes, and the requests that carry one
    reuse: Reuse
    lost: dict[Cause, float]
    replay: dict[str, float]
    ping_caps: dict[str, int]
    fits: list[Fit]

    @property
    def saving(self) -> float:
        return round(self.uncached - self.billed, 12)


def audit(log: Log, catalog: Catalog, undated: date, unnamed: Model | None = None) -> Audit:
    """Records without a time take the prices of `undated`, and those without a model those of `unnamed`, if given."""
    priced, unpriced = price_log(log, catalog, undated, unnamed)
    calls = log.columns._replace(fresh=log.columns.fresh.copy(), write=log.columns.write.copy())
    calls.fresh[priced.rows], calls.write[priced.rows] = priced.columns.fresh, priced.columns.write
    is_call, is_advisor = calls.role == Role.CALL, calls.role == Role.ADVISOR
    billed, role = priced.billed, priced.columns.role
    reuse = trace_reuse(priced.take(role == Role.CALL), log)
    lost = reuse.dollars_by_cause()
    others = priced.take(role != Role.CALL)
    lost[Cause.UNKNOWN] += float((others.columns.write * write_premium(others)).sum())
    replayed, total = replays(reuse), float(billed.sum())
    hashed = log.prefix[is_call & np.array([bool(name) for name in log.prefixes])[log.prefix]]
    return Audit(
        log.reading,
        int(is_call.sum()),
        int((calls.role == Role.BUCKET).sum()),
        Tokens.of(calls, ~is_advisor),
        Tokens.of(calls, is_advisor),
        float((calls.read[is_call] > 0).mean()) if is_call.any() else None,
        unpriced,
        priced,
        total,
        float(priced.uncached.sum()),
        _reported(priced),
        int(calls.searches.sum()),
        int(np.isnan(priced.columns.time).sum()),
        undated,
        (len(np.unique(hashed)), len(hashed)),
        reuse,
        lost,
        {name: total + replay.change for name, replay in replayed.items()},
        {name: replay.pings for name, replay in replayed.items() if replay.pings},
        fits(reuse, undated),
    )


def _reported(priced: Priced) -> Reported | None:
    charged = priced.take(~np.isnan(priced.columns.reported_cost))
    if not len(charged.rows):
        return None
    theirs, ours = charged.columns.reported_cost, charged.billed
    return Reported(
        len(ours), float(theirs.sum()), float(ours.sum()), int(np.isclose(ours, theirs, rtol=0.01, atol=1e-6).sum())
    )
