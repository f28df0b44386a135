"""Each logged call at the rates of its own date, tier, TTL and modes, through the calculator's pricing code."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

import numpy as np

from ..catalog.schema import Catalog, Model, Ttl
from ..catalog.tariffs import MILLION, Amount, Rates, Usage, list_tariff
from ..scenario.units import DAY, HOUR
from .log import Columns, Floats, Indexes, Log, Mask, Role, is_everything

SHORT, LONG = "short", "long"
NO_MODEL = "(no model named)"
_EPOCH = date(1970, 1, 1).toordinal()


class Priced(NamedTuple):
    """The rows that have a price. `rates` holds one entry for each, and `model` points into `models`."""

    rows: Indexes
    columns: Columns
    rates: Rates[Floats]
    model: Indexes
    is_batch: Mask
    models: list[Model]

    @property
    def usage(self) -> Usage[Floats]:
        calls = self.columns
        return Usage(
            calls.read, {SHORT: calls.write - calls.write_long, LONG: calls.write_long}, calls.fresh, calls.output
        )

    @property
    def billed(self) -> Floats:
        return self.rates.cost(self.usage)

    @property
    def uncached(self) -> Floats:
        return _uncached(self.columns, self.rates)

    def take(self, rows: Indexes | Mask) -> "Priced":
        if is_everything(rows, len(self.rows)):
            return self
        rates = _rates(*(column[rows] for column in _flat(self.rates)))
        return Priced(
            self.rows[rows], self.columns.take(rows), rates, self.model[rows], self.is_batch[rows], self.models
        )


def day_of(time: float) -> date:
    return date.fromordinal(int(time // DAY) + _EPOCH)


def logged_ttls(model: Model) -> dict[str, Ttl]:
    """The TTLs that a log's short and long writes stand for."""
    named = [ttl for ttl in model.ttls.values() if not ttl.adjustable] or [model.ttl(None)]
    return {SHORT: named[0]} | ({LONG: named[-1]} if len(named) > 1 else {})


def price_log(log: Log, catalog: Catalog, undated: date, unnamed: Model | None) -> tuple[Priced, Counter[str]]:
    """Also gives the rows that have no price, counted by the reason. They are never priced as zero."""
    calls, count = log.columns, len(log.kind)
    table, model_of = np.full((5, count), np.nan), np.zeros(count, np.intp)
    models: dict[str, Model] = {}
    unpriced: Counter[str] = Counter()
    size = np.where(np.isnan(calls.tier_tokens), calls.prompt, calls.tier_tokens)
    order = np.argsort(log.kind, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(log.kind[order])) + 1):
        name, modes = log.kinds[log.kind[rows[0]]]
        model, is_regional = (catalog.identify(name) or (None, False)) if name else (unnamed, False)
        priority = "priority" if model and "priority" in model.modes else "fast"
        modes = tuple({*(priority if mode == "priority" else mode for mode in modes), *["regional"] * is_regional})
        lacking = [mode for mode in modes if model and mode not in model.modes]
        if model is None or lacking:
            unpriced[f"{name} ({', '.join(lacking)})" if lacking else name or NO_MODEL] += len(rows)
            continue
        models[model.id] = model
        model_of[rows] = list(models).index(model.id)
        for cache, some in _by_cache(model, log, rows):
            for chosen, rates in _rates_by_row(model, cache, modes, calls.take(some), size[some], undated):
                table[:, some[chosen]] = np.array(_flat(rates))[:, None]
        if missing := int(np.isnan(table[0, rows]).sum()):
            unpriced[f"{name} (no price for its date or TTL)"] += missing
    rows = np.flatnonzero(~np.isnan(table[0]))
    is_batch = np.array(["batch" in modes for _, modes in log.kinds])[log.kind]
    per_row = _rates(*table[:, rows])
    return Priced(
        rows, _with_writes(calls.take(rows), per_row), per_row, model_of[rows], is_batch[rows], list(models.values())
    ), unpriced


def _by_cache(model: Model, log: Log, rows: Indexes) -> list[tuple[str, Indexes]]:
    """Where a marked and an automatic cache have their own read prices, a task or prefix that writes is marked."""
    marked, automatic = logged_ttls(model)[SHORT].name, [name for name, ttl in model.ttls.items() if ttl.best_effort]
    if automatic in ([], [marked]):
        return [(marked, rows)]
    workload = log.task[rows] * len(log.prefixes) + log.prefix[rows]
    writes = np.isin(workload, workload[log.columns.write[rows] > 0])
    return [(marked, rows[writes]), (automatic[0], rows[~writes])]


def _rates_by_row(
    model: Model, cache: str, modes: tuple[str, ...], calls: Columns, size: Floats, undated: date
) -> Iterator[tuple[Mask, Rates[float]]]:
    ttls, time = logged_ttls(model), calls.time
    day = np.where(np.isnan(time), undated.toordinal(), np.floor(time / DAY) + _EPOCH)
    period = np.searchsorted([prices.start.toordinal() for prices in model.usd_per_mtok], day, side="right") - 1
    has_ttl = (calls.write_long == 0) | (LONG in ttls)
    off_peak = np.zeros(len(time), np.bool_)
    if model.peak_hours_utc:  # where the hour is not known, the peak price is the safe one
        is_peak = np.isin(time % DAY // HOUR, model.peak_hours_utc) & ((day - 1) % 7 < 5)
        off_peak = ~is_peak & ~np.isnan(time) & (calls.role != Role.BUCKET)
    for index, prices in enumerate(model.usd_per_mtok):
        for is_off_peak in (False, True):
            chosen = (period == index) & has_ttl & (off_peak == is_off_peak)
            if not chosen.any():
                continue
            bought = [mode for name, mode in model.modes.items() if name in modes]
            tariff = list_tariff(model, prices, cache).adjusted(bought, prices.off_peak_factor if is_off_peak else 1)
            for rates, is_long in ((tariff.base, False), (tariff.long_context, True)):
                write = {slot: rates.write[ttls.get(slot, ttls[SHORT]).name] for slot in (SHORT, LONG)}
                yield chosen & ((size > tariff.above_tokens) == is_long), rates._replace(write=write)


def _uncached(calls: Columns, rates: Rates[Floats]) -> Floats:
    return rates.cost(Usage(calls.read * 0, {}, calls.prompt, calls.output))


def _flat(rates: Rates[Amount]) -> tuple[Amount, ...]:
    return rates.input, rates.output, rates.read, rates.write[SHORT], rates.write[LONG]


def _rates(*columns: Floats) -> Rates[Floats]:
    input_, output, read, short, long = columns
    return Rates(input_, output, read, {SHORT: short, LONG: long}, 0)


def _with_writes(calls: Columns, rates: Rates[Floats]) -> Columns:
    """OpenRouter's export lists no writes, only caching's net effect on the cost. What reads do not explain is writes."""
    premium = rates.write[SHORT] - rates.input
    rows = np.flatnonzero((calls.reported_cost > calls.cache_effect) & (premium > 0) & (calls.write == 0))
    if not len(rows):
        return calls
    # Its host may charge above list, so the effect is first brought to list prices by way of the uncached cost.
    charged_uncached = (calls.reported_cost - calls.cache_effect)[rows]
    to_list = _uncached(calls, rates)[rows] / charged_uncached
    unexplained = calls.cache_effect[rows] * to_list * MILLION + (calls.read * (rates.input - rates.read))[rows]
    written = np.zeros(len(premium))
    written[rows] = np.clip(np.round(unexplained / premium[rows]), 0, calls.fresh[rows])
    return calls._replace(fresh=calls.fresh - written, write=calls.write + written)
