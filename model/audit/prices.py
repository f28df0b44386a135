"""The rates of each logged record, by its own date, tier, TTL and modes, from the calculator's pricing code."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..catalog.lookup import Catalog
from ..catalog.schema import Model, Ttl
from ..catalog.tariffs import Rates, list_tariff
from ..rules import LengthRule, length_rule
from ..scenario.units import DAY, HOUR
from .log import EPOCH, RecordRole, prompt_tokens
from .sequence import group_numbers

SHORT, LONG = "short", "long"
NO_MODEL = "(no model named)"
NO_TARIFF = -1
_EXTENDED_WINDOW, _LARGEST_WINDOW = 1_000_000, 2_000_000
_FEWEST_DAYS = 3
_NEEDED = [
    *("time", "role", "write", "write_long", "requests", "tier_tokens"),
    *("task", "prefix", "tenant", "route", "file", "id"),
]


class Terms(NamedTuple):
    """What the user says about a log's prices and period, and the log does not."""

    undated: date  # the price date of records without a time
    regional: bool = False  # adds the platform's surcharge, on the models that have one
    discount: float = 0
    hours_a_day: float | None = None  # for a log shorter than a day: how long such traffic runs. 0 if it is all


class PriceList(NamedTuple):
    """The models and rates in use. A record's `model_number` and `tariff` are positions in these lists."""

    models: list[Model]
    tariffs: list[Rates[float]]

    def rates(self, records: pd.DataFrame) -> Rates[Any]:
        """With a value for each record. A record without a tariff has rates of 0."""
        table = [(each.input, each.output, each.read, each.write[SHORT], each.write[LONG]) for each in self.tariffs]
        input_, output, read, short, long = _for_each(records.tariff, [*table, (0.0,) * 5])
        return Rates(input_, output, read, {SHORT: short, LONG: long}, 0)

    def fact(self, calls: pd.DataFrame, of_model: Callable[[Model], Any]) -> pd.Series:
        """Something about each call's model."""
        facts = np.array([of_model(model) for model in self.models] or [False])
        facts = facts if facts.dtype == bool else facts.astype("float32")
        return pd.Series(facts[calls.model_number], calls.index, copy=False)

    def length_rule(self, calls: pd.DataFrame) -> LengthRule:
        """With a value for each call."""
        rules = [length_rule(model) for model in self.models] or [LengthRule(1, 1, 1, 0)]
        return LengthRule(*_for_each(calls.model_number, rules))


def _for_each(positions: pd.Series, table: Sequence[Sequence[float]]) -> Sequence[Any]:
    """The table's columns, with a value for each position. Where all agree, as in most logs, each is one number."""
    rows = positions.to_numpy()
    if len(rows) and rows.min() == rows.max():
        return table[rows[0]]
    return [pd.Series(column[rows], positions.index, copy=False) for column in np.array(table).T]


def logged_ttls(model: Model) -> dict[str, Ttl]:
    """The TTLs that a log's short and long writes stand for."""
    named = [ttl for ttl in model.ttls.values() if not ttl.adjustable] or [model.ttl(None)]
    return {SHORT: named[0]} | ({LONG: named[-1]} if len(named) > 1 else {})


def charges_for_writes(model: Model) -> bool:
    return any(prices.write.get(logged_ttls(model)[SHORT].name, 0) > prices.input for prices in model.usd_per_mtok)


def with_tariffs(records: pd.DataFrame, catalog: Catalog, terms: Terms) -> tuple[pd.DataFrame, PriceList]:
    """Adds `model_number`, `tariff`, and for a record that has no price, the reason in `unpriced`."""
    prices = PriceList([], [])
    model_number, tariff = np.full((2, len(records)), NO_TARIFF, np.int16)
    role = records.role.to_numpy(copy=True)
    reasons, reason = {"": 0}, np.zeros(len(records), np.int32)
    needed = records[_NEEDED].assign(prompt=prompt_tokens(records)).reset_index(drop=True)
    for rows in needed.groupby(group_numbers(records.model, records.modes).to_numpy()).indices.values():
        name, modes = records.model.iloc[rows[0]], records.modes.iloc[rows[0]]
        model, bought, why_not = _model_and_modes(catalog, name, modes.split(), terms.regional)
        if model:
            if model not in prices.models:
                prices.models.append(model)
            some = needed.iloc[rows]
            some = some.assign(role=some.role.mask(_are_sums(model, some), RecordRole.BUCKET))
            model_number[rows], role[rows] = prices.models.index(model), some.role
            for chosen, rates in _rates_by_record(model, bought, some, terms.undated):
                tariff[rows[chosen]] = len(prices.tariffs)
                prices.tariffs.append(rates.scaled(1 - terms.discount))
        reason[rows[tariff[rows] == NO_TARIFF]] = reasons.setdefault(why_not, len(reasons))
    unpriced = pd.Categorical.from_codes(reason, pd.Index(list(reasons)))
    return records.assign(model_number=model_number, tariff=tariff, role=role, unpriced=unpriced), prices


def _model_and_modes(
    catalog: Catalog, name: str, modes: list[str], regional: bool
) -> tuple[Model | None, set[str], str]:
    """With what to call the records that stay without a price."""
    model, is_regional = catalog.identify(name) or (None, False)
    if model is None:
        return None, set(), name or NO_MODEL
    bought = {"fast" if mode == "priority" and mode not in model.modes else mode for mode in modes} - {"regional"}
    if is_regional or ((regional or "regional" in modes) and "regional" in model.modes):
        bought.add("regional")
    if lacking := sorted(bought - model.modes.keys()):
        return None, bought, f"{name} ({', '.join(lacking)})"
    return model, bought, f"{name} (no price for its date or TTL)"


def _are_sums(model: Model, records: pd.DataFrame) -> pd.Series:
    """A row larger than the model's window is a sum of calls. So are the others on the hour in the same file.

    So are rows that have only a date, one to a day, where as single calls they would pay the price for long prompts.
    """
    window = model.context_window or _LARGEST_WINDOW
    tiers = [prices.long_context.above_tokens for prices in model.usd_per_mtok if prices.long_context]
    if any(tier >= window for tier in tiers):
        window = _EXTENDED_WINDOW  # it sells prompts beyond its usual window
    if tiers and (records.prompt > min(tiers)).any() and _are_daily(records):
        window = min(tiers)
    is_call = records.role == RecordRole.CALL
    too_large = is_call & (records.prompt > window)
    if not too_large.any():
        return too_large
    on_the_hour = is_call & (records.time % HOUR == 0)
    return too_large | (on_the_hour & records.file.isin(records.file[too_large & on_the_hour]))


def _are_daily(records: pd.DataFrame) -> bool:
    has_only_dates = (records.time % DAY == 0).all() and records.time.nunique() >= _FEWEST_DAYS
    names_calls = ((records.id != "") | (records.requests == 1)).all()
    return bool(
        has_only_dates and not names_calls and not records.duplicated(["time", "file", "tenant", "route"]).any()
    )


def _rates_by_record(
    model: Model, modes: set[str], records: pd.DataFrame, undated: date
) -> Iterator[tuple[Any, Rates[float]]]:
    """Each set of rates that applies, with a mask of its records."""
    ttls, size = logged_ttls(model), _tier_tokens(records).to_numpy()
    starts = [(start.toordinal() - EPOCH) * DAY for start in model.price_days]
    period = np.searchsorted(starts, records.time.fillna((undated.toordinal() - EPOCH) * DAY), side="right") - 1
    has_price = (period >= 0) & ((records.write_long == 0) | (LONG in ttls)).to_numpy()
    off_peak, caches = _is_off_peak(model, records), _caches_used(model, records)
    for index in np.flatnonzero(np.bincount(period[has_price])):
        start = model.price_days[index]
        prices, bought = model.prices_on(start), [mode.on(start) for name, mode in model.modes.items() if name in modes]
        for cache, uses_cache in caches.items():
            for factor, at_that_hour in ((1, ~off_peak), (prices.off_peak_factor, off_peak)):
                tariff = list_tariff(model, prices, cache).adjusted(bought, factor)
                matches = has_price & (period == index) & uses_cache & at_that_hour
                for rates, is_long in ((tariff.base, False), (tariff.long_context, True)):
                    if (chosen := matches & ((size > tariff.above_tokens) == is_long)).any():
                        write = {slot: rates.write[ttls.get(slot, ttls[SHORT]).name] for slot in (SHORT, LONG)}
                        yield chosen, rates._replace(write=write)


def _tier_tokens(records: pd.DataFrame) -> pd.Series:
    """A sum takes the tier that it names, else that of its mean call, else the lowest."""
    sums = records[records.role == RecordRole.BUCKET]
    of_sums = sums.tier_tokens.astype(float).fillna(sums.prompt / sums.requests.clip(lower=1)).fillna(0)
    return records.prompt.mask(records.role == RecordRole.BUCKET, of_sums) if len(sums) else records.prompt


def _is_off_peak(model: Model, records: pd.DataFrame) -> Any:
    """Where the hour is not known, the peak price is the safe one."""
    if not model.peak_hours_utc:
        return np.False_
    moments = pd.to_datetime(records.time, unit="s").dt
    is_peak = moments.hour.isin(model.peak_hours_utc) & (moments.day_of_week < 5)
    return (~is_peak & records.time.notna() & (records.role != RecordRole.BUCKET)).to_numpy()


def _caches_used(model: Model, records: pd.DataFrame) -> dict[str, Any]:
    """Where a marked and an automatic cache have their own read prices, a task or prefix that writes is marked."""
    marked, automatic = logged_ttls(model)[SHORT].name, [name for name, ttl in model.ttls.items() if ttl.best_effort]
    if automatic in ([], [marked]):
        return {marked: np.True_}
    writes = (records.groupby(["task", "prefix"], observed=True).write.transform("max") > 0).to_numpy()
    return {marked: writes, automatic[0]: ~writes}
