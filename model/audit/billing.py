"""Each logged call at the rates of its own date, tier, TTL and modes, through the calculator's pricing code."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..catalog.lookup import Catalog
from ..catalog.schema import Model, Ttl
from ..catalog.tariffs import MILLION, Amount, Rates, Usage, list_tariff
from ..scenario.units import DAY, HOUR
from .log import EPOCH, Columns, Floats, Indexes, Log, Mask, Role, constant, is_everything, picked
from .rows import narrowed

SHORT, LONG = "short", "long"
NO_MODEL = "(no model named)"
_EXTENDED_WINDOW, _LARGEST_WINDOW = 1_000_000, 2_000_000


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
        rates = _rates(*(picked(column, rows) for column in _flat(self.rates)))
        return Priced(
            self.rows[rows], self.columns.take(rows), rates, self.model[rows], self.is_batch[rows], self.models
        )


def logged_ttls(model: Model) -> dict[str, Ttl]:
    """The TTLs that a log's short and long writes stand for."""
    named = [ttl for ttl in model.ttls.values() if not ttl.adjustable] or [model.ttl(None)]
    return {SHORT: named[0]} | ({LONG: named[-1]} if len(named) > 1 else {})


def price_log(
    log: Log, catalog: Catalog, undated: date, unnamed: str | Model | None, regional: bool = False, discount: float = 0
) -> tuple[Priced, Counter[str]]:
    """Also gives the rows that have no price, counted by the reason. They are never priced as zero.

    `unnamed` is the model of the rows that name none, by any id that a log might give it.
    `regional` adds the platform's surcharge, on the models that have one.
    """
    default = unnamed.id if isinstance(unnamed, Model) else unnamed
    if default and not catalog.identify(default):
        catalog[default]  # raises, with a suggestion
    calls, count = log.columns, len(log.kind)
    table: list[tuple[float, ...]] = [(np.nan,) * 5]  # each set of rates in use, after one that stands for no price
    entry, model_of = np.zeros(count, np.int32), np.zeros(count, np.intp)
    is_sum = np.zeros(count, np.bool_)
    models: dict[str, Model] = {}
    unpriced: Counter[str] = Counter()
    order = np.argsort(log.kind, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(log.kind[order])) + 1):
        name, modes = log.kinds[log.kind[rows[0]]]
        name = name or default or ""
        model, is_regional = catalog.identify(name) or (None, False)
        if model is None:
            unpriced[name or NO_MODEL] += len(rows)
            continue
        bought = {"fast" if mode == "priority" and mode not in model.modes else mode for mode in modes}
        if is_regional or (regional and "regional" in model.modes):
            bought.add("regional")
        if lacking := sorted(bought - model.modes.keys()):
            unpriced[f"{name} ({', '.join(lacking)})"] += len(rows)
            continue
        models[model.id] = model
        model_of[rows] = list(models).index(model.id)
        is_sum[rows] = _are_sums(model, log, rows)
        for cache, some in _by_cache(model, log, rows):
            taken = calls.take(some)
            size = _tier_tokens(taken, is_sum[some])
            for chosen, rates in _rates_by_row(model, cache, tuple(bought), taken, size, undated):
                if chosen.any():
                    entry[some[chosen]] = len(table)
                    table.append(_flat(rates.scaled(1 - discount)))
        if missing := int((entry[rows] == 0).sum()):
            unpriced[f"{name} (no price for its date or TTL)"] += missing
    if is_sum.any():
        calls = calls._replace(role=np.where(is_sum, Role.BUCKET, calls.role))
    rows = np.flatnonzero(entry)
    is_batch = np.array(["batch" in modes for _, modes in log.kinds])[log.kind]
    per_row = _rates(*(_spread(prices, entry[rows]) for prices in np.array(table).T))
    which = constant(0, len(rows), np.intp) if len(models) == 1 else model_of[rows]
    columns = _with_writes(calls.take(rows), per_row)
    return Priced(narrowed(rows), columns, per_row, which, is_batch[rows], list(models.values())), unpriced


def _tier_tokens(calls: Columns, is_sum: Mask) -> Floats:
    """A sum takes the tier that it names, else that of its mean call, else the lowest."""
    is_sum = is_sum | (calls.role == Role.BUCKET)
    if not is_sum.any():
        return calls.prompt
    mean = np.nan_to_num(calls.prompt / np.maximum(calls.requests, 1))
    return np.where(is_sum, np.where(np.isnan(calls.tier_tokens), mean, calls.tier_tokens), calls.prompt)


def _spread(prices: Floats, entry: NDArray[np.int32]) -> Floats:
    return constant(prices[1], len(entry), np.float64) if len(set(prices[1:])) == 1 else prices[entry]


def _are_sums(model: Model, log: Log, rows: Indexes) -> Mask:
    """A row larger than the model's window is a sum of calls. So are the others on the hour in the same file."""
    calls, source = log.columns.take(rows), log.source.codes[rows]
    window = model.context_window or _LARGEST_WINDOW
    if any(prices.long_context and prices.long_context.above_tokens >= window for prices in model.usd_per_mtok):
        window = _EXTENDED_WINDOW  # it sells prompts beyond its usual window
    is_call = calls.role == Role.CALL
    too_large: Mask = is_call & (calls.prompt > window)
    if not too_large.any():
        return too_large
    on_the_hour = is_call & (calls.time % HOUR == 0)
    sums: Mask = too_large | (on_the_hour & np.isin(source, source[too_large & on_the_hour]))
    return sums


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
    day = np.where(np.isnan(time), undated.toordinal(), np.floor(time / DAY) + EPOCH)
    period = np.searchsorted([start.toordinal() for start in model.price_days], day, side="right") - 1
    has_ttl = (calls.write_long == 0) | (LONG in ttls)
    off_peak = np.zeros(len(time), np.bool_)
    if model.peak_hours_utc:  # where the hour is not known, the peak price is the safe one
        is_peak = np.isin(time % DAY // HOUR, model.peak_hours_utc) & ((day - 1) % 7 < 5)
        off_peak = ~is_peak & ~np.isnan(time) & (calls.role != Role.BUCKET)
    for index, start in enumerate(model.price_days):
        prices = model.prices_on(start)
        for is_off_peak in (False, True):
            chosen = (period == index) & has_ttl & (off_peak == is_off_peak)
            if not chosen.any():
                continue
            bought = [mode.on(start) for name, mode in model.modes.items() if name in modes]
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
