"""What a token costs: list prices, and what a scenario's own prices, hours, modes and discount make of them."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from msgspec import Struct

from ..scenario.inputs import InputError
from ..scenario.scenario import Scenario
from .schema import DatedPrices, ListPrices, Mode, Model
from .typed import TypedModel

MILLION = 1e6
_WEEKDAYS_A_MONTH = 30 * 5 / 7
Amount = TypeVar("Amount", bound=Any)  # a float, or an array with one entry for each call in a log


class Usage(Struct, Generic[Amount], frozen=True):
    """Tokens by how they are billed. Writes are split by TTL."""

    read: Amount
    write: Mapping[str, Amount]
    fresh: Amount
    output: Amount


class Dollars(NamedTuple, Generic[Amount]):
    read: Amount
    write: Amount
    fresh: Amount
    output: Amount


class Rates(NamedTuple, Generic[Amount]):
    """Dollars per million tokens. A write price replaces the input price; it is not added to it."""

    input: Amount
    output: Amount
    read: Amount
    write: dict[str, Amount]
    storage_per_hour: float

    def dollars(self, usage: Usage[Amount]) -> Dollars[Amount]:
        written = usage.read * 0
        for ttl, tokens in usage.write.items():
            written = written + tokens * self.write[ttl]
        return Dollars(
            usage.read * self.read / MILLION,
            written / MILLION,
            usage.fresh * self.input / MILLION,
            usage.output * self.output / MILLION,
        )

    def cost(self, usage: Usage[Amount]) -> Amount:
        """The sum of `dollars`, which for a log would hold a column for each kind of token at once."""
        total = usage.read * self.read + usage.fresh * self.input + usage.output * self.output
        for ttl, tokens in usage.write.items():
            total += tokens * self.write[ttl]
        dollars: Amount = total / MILLION
        return dollars

    def in_mode(self, mode: Mode) -> "Rates[Amount]":
        scaled = self.scaled(mode.factor)
        if not mode.caches:
            return scaled._replace(read=scaled.input, write=dict.fromkeys(self.write, scaled.input))
        read = self.read * (mode.read_factor or mode.factor)
        return scaled._replace(read=read, storage_per_hour=self.storage_per_hour)

    def scaled(self, factor: float) -> "Rates[Amount]":
        write = {ttl: price * factor for ttl, price in self.write.items()}
        return Rates(
            self.input * factor, self.output * factor, self.read * factor, write, self.storage_per_hour * factor
        )


class Tariff(NamedTuple):
    """A long-context tier prices the whole call, and is chosen from the whole prompt, cached tokens included."""

    base: Rates[float]
    long_context: Rates[float]
    above_tokens: float
    unbatched: "Tariff | None" = None

    @property
    def outside_batch(self) -> "Tariff":
        """For pings, which the API refuses inside a batch."""
        return self.unbatched or self

    def at(self, prompt_tokens: float) -> Rates[float]:
        return self.long_context if prompt_tokens > self.above_tokens else self.base

    def adjusted(self, modes: Iterable[Mode], factor: float) -> "Tariff":
        base, long_context = self.base, self.long_context
        for mode in modes:
            base, long_context = base.in_mode(mode), long_context.in_mode(mode)
        return Tariff(base.scaled(factor), long_context.scaled(factor), self.above_tokens)


def list_tariff(model: Model, prices: DatedPrices, ttl: str) -> Tariff:
    def rates(tier: ListPrices) -> Rates[float]:
        write = model.write_prices(tier)
        return Rates(tier.input, tier.output, tier.read_by_ttl.get(ttl, tier.read), write, prices.storage_per_hour or 0)

    base, tier = rates(prices), prices.long_context
    return Tariff(base, rates(tier), tier.above_tokens) if tier else Tariff(base, base, math.inf)


def scenario_tariff(scenario: Scenario, model: Model, ttl: str) -> Tariff:
    """List prices at the scenario's hours, then its own prices, then regional and batch prices, then the discount."""
    if isinstance(model, TypedModel):
        model.check_prices(scenario)
    prices = model.prices_on(scenario.priced_on)
    tariff = list_tariff(model, prices, ttl)
    if share := off_peak_share(scenario, model):
        tariff = tariff.adjusted([], 1 - share * (1 - prices.off_peak_factor))
    if (scenario.input_price, scenario.output_price, scenario.read_price, scenario.write_price) != (None,) * 4:
        quoted_for = model.ttl(scenario.ttl).name
        base, long_context = (
            _overridden(rates, tariff.base, scenario, quoted_for) for rates in (tariff.base, tariff.long_context)
        )
        tariff = Tariff(base, long_context, tariff.above_tokens)
    if scenario.regional or scenario.discount:
        tariff = tariff.adjusted(
            [_mode(scenario, model, "regional")] if scenario.regional else [], 1 - scenario.discount
        )
    if scenario.batch:
        return tariff.adjusted([_mode(scenario, model, "batch")], 1)._replace(unbatched=tariff)
    return tariff


def off_peak_share(scenario: Scenario, model: Model) -> float:
    """The share of calls that pay off-peak prices. Peak hours are on weekdays, which traffic is taken to fill first."""
    if not model.peak_hours_utc or model.prices_on(scenario.priced_on).off_peak_factor == 1:
        return 0
    if scenario.off_peak_share is not None:
        return scenario.off_peak_share
    on_weekdays = min(1, _WEEKDAYS_A_MONTH / scenario.days_per_month)
    return 1 - on_weekdays * len(model.peak_hours_utc) / 24


def _mode(scenario: Scenario, model: Model, name: Literal["batch", "regional"]) -> Mode:
    if name not in model.modes:
        raise InputError(name, f"the catalog has no {name} price for {model.name}.")
    return model.modes[name].on(scenario.priced_on)


def _overridden(rates: Rates[float], base: Rates[float], scenario: Scenario, ttl: str) -> Rates[float]:
    """An override replaces the base price; a long-context price keeps its ratio to that."""
    follow = 1 if scenario.input_price is None else scenario.input_price / base.input

    def price(listed: float, listed_base: float, own: float | None, otherwise: float) -> float:
        if own is None:
            return listed * otherwise
        return own * (listed / listed_base) if listed_base else own

    return Rates(
        price(rates.input, base.input, scenario.input_price, 1),
        price(rates.output, base.output, scenario.output_price, 1),
        price(rates.read, base.read, scenario.read_price, follow),
        {name: price(listed, base.write[ttl], scenario.write_price, follow) for name, listed in rates.write.items()},
        rates.storage_per_hour,
    )
