"""A log's bill and diagnosis."""

from collections import Counter
from typing import NamedTuple

import pandas as pd

from ..bill import Kinds
from ..catalog.lookup import Catalog
from ..display import figure, html_table
from ..scenario.units import DAY
from .billing import OwnCharge, own_charge_in, unpriced_in, usage_of, with_bills
from .calendar import DAYS_A_MONTH, Calendar, calendar_of
from .causes import Cause, dollars_by_cause, with_causes, write_premium
from .counts import LogCounts, TokenTotals, Unrecorded, counts_of, own_tokens, unrecorded_in
from .fit import Fit, Fitter
from .fixes import CacheSetting, Fix, find_fixes
from .log import OWN_COLUMN, TOKENS, Log, RecordRole
from .prices import NO_TARIFF, PriceList, Terms
from .reading import ReadReport
from .reuse import with_reuse
from .series import BillOverTime, GapHistogram, bill_over_time, gap_histogram

_WHOLE_LOG = "all"
_FRAME_NAMES = {
    "model": "model",
    "fresh": "uncached_input_tokens",
    "read": "cache_read",
    "write": "cache_write",
    "write_long": "cache_write_1h",
    "output": "output_tokens",
    "requests": "requests",
    "modes": "service_tier",
    "task": "task",
    "prefix": "prefix_hash",
    "tenant": "tenant",
    "route": "route",
    "id": "id",
    "billed": "billed_usd",
    "uncached": "uncached_usd",
}


class ReplayedBill(NamedTuple):
    setting: CacheSetting
    bill: float
    change: float  # against what was billed


class Audit(NamedTuple):
    """Dollars cover the records that have a price."""

    records: pd.DataFrame  # all of them, with their bills
    calls: pd.DataFrame  # the single calls that the catalog prices, with their diagnosis
    report: ReadReport
    terms: Terms
    prices: PriceList
    counts: LogCounts
    unpriced: Counter[str]
    unrecorded: Unrecorded
    list_priced: TokenTotals  # the tokens that `dollars` is for
    dollars: Kinds
    billed: float
    uncached: float
    own_charge: OwnCharge | None
    calendar: Calendar | None  # None without times
    lost: dict[Cause, float]
    replays: list[ReplayedBill]  # cheapest first
    recommended: CacheSetting | None  # which may be the one in force
    fixes: list[Fix]
    avoidable: float
    fits: list[Fit]
    over_time: BillOverTime | None
    gaps: GapHistogram | None

    @property
    def tokens(self) -> TokenTotals:
        return self.counts.tokens

    @property
    def has_bill(self) -> bool:
        return self.unpriced.total() < len(self.records)

    @property
    def is_partial(self) -> bool:
        """Whether any record is missing from the bill."""
        return self.report.is_partial or bool(self.unpriced)

    @property
    def needs_hours(self) -> bool:
        """No month can be given until the user says what this short log stands for."""
        return bool(self.calendar and self.calendar.is_short and self.terms.hours_a_day is None)

    @property
    def saving(self) -> float:
        return round(self.uncached - self.billed, 12)

    @property
    def replay(self) -> dict[str, float]:
        return {each.setting.name: each.bill for each in self.replays}

    @property
    def undated(self) -> int:
        return int((self.records.time.isna() & (self.records.tariff != NO_TARIFF)).sum())

    @property
    def times(self) -> tuple[float, float] | None:
        """Of the first and the last record."""
        time = self.records.time
        return (float(time.min()), float(time.max())) if time.notna().any() else None

    @property
    def may_lack_markers(self) -> bool:
        return bool((self.calls.may_be_unmarked & (self.calls.cause != Cause.UNDER_MINIMUM)).any())

    @property
    def seems_on_long_ttl(self) -> bool:
        """Though the log does not name it, and the bill is at the shorter one."""
        return bool((self.calls.is_long & ~self.calls.names_ttl & (self.calls.write > 0)).any())

    @property
    def fitter(self) -> Fitter:
        return Fitter(self.prices, self.calendar, self.terms.undated)

    def to_frame(self) -> pd.DataFrame:
        """A row for each record, under the names of the plain CSV. `cause` is for single calls."""
        own = {name: name.removeprefix(OWN_COLUMN) for name in self.records.columns if name.startswith(OWN_COLUMN)}
        names = _FRAME_NAMES | {name: short for name, short in own.items() if short not in _FRAME_NAMES.values()}
        frame = self.records[list(names)].rename(columns=names).copy()  # some of its columns are read-only
        frame.insert(0, "time", pd.to_datetime(self.records.time, unit="s", utc=True).dt.round("us"))
        causes = self.calls.cause.map({cause: cause.name.lower() for cause in Cause})
        return frame.assign(cause=causes.set_axis(self.records.index[_is_diagnosed(self.records)]))

    def __repr__(self) -> str:
        return f"<Audit of {self._summary()}>"

    def _repr_html_(self) -> str:
        by_model = self.records.groupby("model", observed=True)[["billed", "uncached"]].sum(min_count=1)
        ranked = by_model.sort_values("billed", ascending=False).astype(object).fillna("no price")
        rows = [
            {"model": name, "billed": billed, "uncached": uncached} for name, billed, uncached in ranked.itertuples()
        ]
        return html_table(self._summary(), rows)

    def _summary(self) -> str:
        bill = f"${figure(self.billed)} (${figure(self.uncached)} uncached)" if self.has_bill else "no bill"
        return f"{len(self.records):,} records: {bill}{', partial' if self.is_partial else ''}"


def audit(log: Log, catalog: Catalog, terms: Terms) -> Audit:
    records, prices = with_bills(log.records, catalog, terms)
    priced = records[records.tariff != NO_TARIFF]
    others = priced[priced.role != RecordRole.CALL]
    calls = with_causes(with_reuse(records[_is_diagnosed(records)].reset_index(drop=True), prices), prices)
    billed, calendar = float(records.billed.sum()), _calendar(calls, others, terms.hours_a_day)

    by_tariff = priced.groupby("tariff")[[*TOKENS, "write_long"]].sum().reset_index()
    lost = dollars_by_cause(calls)
    lost[Cause.UNKNOWN] += float((others.write * write_premium(others, prices)).sum())
    one_group = pd.Series(_WHOLE_LOG, calls.index, pd.CategoricalDtype([_WHOLE_LOG]))
    fixes = find_fixes(calls, prices, one_group, pd.Series({_WHOLE_LOG: billed}), months_of(calendar))
    savings = fixes.savings_by_setting(_WHOLE_LOG)
    replays = [ReplayedBill(setting, billed - saving, 0 - saving) for setting, saving in savings.items()]
    return Audit(
        records=records,
        calls=calls,
        report=log.report,
        terms=terms,
        prices=prices,
        counts=counts_of(records),
        unpriced=unpriced_in(records),
        unrecorded=unrecorded_in(priced, prices),
        list_priced=own_tokens(priced),
        dollars=Kinds(*(float(column.sum()) for column in prices.rates(by_tariff).dollars(usage_of(by_tariff)))),
        billed=billed,
        uncached=float(records.uncached.sum()),
        own_charge=own_charge_in(records),
        calendar=calendar,
        lost=lost,
        replays=sorted(replays, key=lambda each: round(each.bill, 10)),
        recommended=fixes.best_setting(_WHOLE_LOG),
        fixes=fixes.of(_WHOLE_LOG),
        avoidable=float(fixes.by_group.avoidable.iloc[0]),
        fits=Fitter(prices, calendar, terms.undated).by_model(calls),
        over_time=bill_over_time(priced, prices),
        gaps=gap_histogram(calls),
    )


def months_of(calendar: Calendar | None) -> float:
    return calendar.months if calendar else 1 / DAYS_A_MONTH


def _is_diagnosed(records: pd.DataFrame) -> pd.Series:
    return (records.tariff != NO_TARIFF) & (records.role == RecordRole.CALL)


def _calendar(calls: pd.DataFrame, others: pd.DataFrame, hours_a_day: float | None) -> Calendar | None:
    """By when tasks start, since the last ones run on past the end of a day."""
    buckets = others.time[others.role == RecordRole.BUCKET]
    starts = pd.concat([calls.time[calls.opens_task], buckets]).dropna().sort_values()
    if starts.empty:
        return None
    calendar = calendar_of(starts.to_numpy(), float(pd.concat([calls.time, buckets]).max()))
    if len(buckets) and (starts % DAY == 0).all():  # a day's total covers that day
        return calendar._replace(is_short=False)
    if not calendar.seconds:  # one moment tells no more of the volume than no time does
        return None
    return calendar.running(hours_a_day) if calendar.is_short and hours_a_day else calendar
