"""A log's bill and diagnosis."""

from collections import Counter
from datetime import date
from typing import NamedTuple

import numpy as np

from ..bill import Kinds
from ..catalog.lookup import Catalog
from ..catalog.schema import Model
from .billing import Priced, price_log
from .calendar import DAYS_A_MONTH, Calendar, calendar_of
from .causes import Cause, Diagnosis, diagnose, write_premium
from .counts import Counts, Reported, Tokens, counts_of, reported_in
from .fit import Fit, Fitter
from .fixes import Fix, Strategy, find_fixes
from .lineage import Names
from .log import Indexes, Labels, Log, Role, constant
from .reading import Reading
from .reuse import Reuse, trace_reuse
from .rows import Split, narrowed
from .series import Gaps, Timeline, gaps_of, timeline_of


class Terms(NamedTuple):
    """What the user says about prices, and the log does not."""

    undated: date  # the price date of records without a time
    unnamed: str | Model | None = None  # the model of records that name none
    regional: bool = False
    discount: float = 0


class Replayed(NamedTuple):
    strategy: Strategy
    bill: float
    change: float  # against what was billed


class Audit(NamedTuple):
    """Dollars cover the records that have a price."""

    log: Log
    terms: Terms
    counts: Counts
    unpriced: Counter[str]
    priced: Priced
    dollars: Kinds
    billed: float
    uncached: float
    reported: Reported | None
    calendar: Calendar | None  # None without times
    reuse: Reuse
    diagnosis: Diagnosis
    lost: dict[Cause, float]
    replays: list[Replayed]  # cheapest first
    recommended: Strategy | None  # which may be the one in force
    fixes: list[Fix]
    avoidable: float
    fits: list[Fit]
    timeline: Timeline | None
    gaps: Gaps | None

    @property
    def reading(self) -> Reading:
        return self.log.reading

    @property
    def calls(self) -> int:
        return self.counts.calls

    @property
    def buckets(self) -> int:
        return self.counts.buckets

    @property
    def tokens(self) -> Tokens:
        return self.counts.tokens

    @property
    def has_bill(self) -> bool:
        return bool(len(self.priced.rows))

    @property
    def saving(self) -> float:
        return round(self.uncached - self.billed, 12)

    @property
    def replay(self) -> dict[str, float]:
        return {each.strategy.name: each.bill for each in self.replays}

    @property
    def undated(self) -> int:
        return int(np.isnan(self.priced.columns.time).sum())

    @property
    def times(self) -> tuple[float, float] | None:
        """Of the first and the last record. Those without a time stand last."""
        time = self.log.columns.time
        return None if np.isnan(time[0]) else (float(time[0]), float(np.nanmax(time)))

    @property
    def has_unmarked(self) -> bool:
        return self.lost[Cause.NEVER_MARKED] > 0

    @property
    def fitter(self) -> Fitter:
        return Fitter(self.reuse, self.diagnosis, self.calendar, self.terms.undated)


def audit(
    log: Log,
    catalog: Catalog,
    undated: date,
    unnamed: str | Model | None = None,
    regional: bool = False,
    discount: float = 0,
) -> Audit:
    """The last four arguments are those of `Terms`."""
    priced, unpriced = price_log(log, catalog, undated, unnamed, regional, discount)
    counts, billed, is_call = counts_of(log, priced), float(priced.billed.sum()), priced.columns.role == Role.CALL
    # Whole-log sums come first, while memory holds nothing else: each takes several columns for a moment.
    dollars = Kinds(*(float(column.sum()) for column in priced.rates.dollars(priced.usage)))
    uncached, timeline = float(priced.uncached.sum()), timeline_of(priced)
    calls, others = priced.take(is_call), priced.take(~is_call)
    reuse = trace_reuse(calls, _names(log, calls.rows))
    gaps = gaps_of(reuse)
    diagnosis, calendar = diagnose(reuse), _calendar(reuse, others)
    lost = diagnosis.dollars_by_cause()
    lost[Cause.UNKNOWN] += float((others.columns.write * write_premium(others)).sum())
    fixes = find_fixes(reuse, diagnosis, Split.whole(len(calls.rows)), np.array([billed]), months_of(calendar))
    replays = [Replayed(strategy, billed - saving, 0 - saving) for strategy, saving in fixes.strategies_of(0).items()]
    return Audit(
        log=log,
        terms=Terms(undated, unnamed, regional, discount),
        counts=counts,
        unpriced=unpriced,
        priced=priced,
        dollars=dollars,
        billed=billed,
        uncached=uncached,
        reported=reported_in(priced),
        calendar=calendar,
        reuse=reuse,
        diagnosis=diagnosis,
        lost=lost,
        replays=sorted(replays, key=lambda each: round(each.bill, 10)),
        recommended=fixes.strategy(0),
        fixes=fixes.of(0),
        avoidable=float(fixes.avoidable[0]),
        fits=Fitter(reuse, diagnosis, calendar, undated).by_model(np.ones(len(calls.rows), np.bool_)),
        timeline=timeline,
        gaps=gaps,
    )


def months_of(calendar: Calendar | None) -> float:
    return calendar.months if calendar else 1 / DAYS_A_MONTH


def _names(log: Log, rows: Indexes) -> Names:
    def numbered(labels: Labels | None) -> Indexes:
        if labels is None or not any(labels.names):
            return constant(0, len(rows), np.intp)
        numbers: Indexes = np.arange(1, len(labels.names) + 1) * np.array([bool(name) for name in labels.names])
        return narrowed(numbers).take(labels.codes[rows])

    may_be_mixed = np.array([name.startswith("?") for name in log.tasks])[log.task[rows]]
    task, prefix = numbered(Labels(log.task, log.tasks)), numbered(Labels(log.prefix, log.prefixes))
    return Names(task, prefix, numbered(log.tenant), may_be_mixed)


def _calendar(reuse: Reuse, others: Priced) -> Calendar | None:
    """By when tasks start, since the last ones run on past the end of a day."""
    lineage, buckets = reuse.lineage, others.columns.time[others.columns.role == Role.BUCKET]
    starts = np.concatenate([reuse.calls.columns.time[~(lineage.chain.follows & lineage.in_task)], buckets])
    starts = np.sort(starts[~np.isnan(starts)])
    if not len(starts):
        return None
    return calendar_of(starts, float(np.nanmax(np.append(reuse.calls.columns.time, starts[-1]))))
