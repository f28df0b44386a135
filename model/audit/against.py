"""A forecast beside a log, and which input explains the gap."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ..analysis.switching import PRICE_OVERRIDES, STRATEGY_INPUTS, comparable, on_model, on_ttl
from ..catalog.lookup import Catalog
from ..catalog.schema import Model
from ..product import Product, estimate_product, with_one_changed
from ..scenario.inputs import InputError
from ..scenario.scenario import SHORT_PROMPT, Scenario
from ..scenario.workloads import Workloads
from .audit import Audit
from .calendar import Calendar
from .fit import Fit
from .log import ROUTE, Mask
from .month import Month, forecast_month, logged_month

CLOSE = 0.05  # a forecast this near the bill holds
_MATTERS = 0.01
PROMPT = "prompt"  # in place of the three short inputs, where either side has blocks
# Inputs that describe one thing change together. The first of each is its name.
_TOGETHER = (
    ("model",),
    ("ttl", "lifetime"),
    ("tasks_per_day", "days_per_month"),
    ("calls_per_task", "calls_spread"),
    ("prefix_tokens",),
    ("tenant_tokens", "tenants", "tenant_skew", "tenant_activity", "prefixes"),
    ("volatile_tokens",),
    ("history_tokens",),
    ("compact_at", "summary_tokens"),
    ("output_tokens",),
    ("active_hours", "peak_ratio", "burst_every", "burst_length", "fan_out"),
    ("pause_share", "pause_median", "pause_spread", "call_gap"),
    ("miss_rate",),
    ("hit_rate",),
    (*STRATEGY_INPUTS, "cache_history"),
    ("discount", "batch", "regional", "off_peak_share", *PRICE_OVERRIDES, "priced_on"),
)


class Reason(NamedTuple):
    """What the forecast becomes when one thing in it takes the log's value."""

    inputs: tuple[str, ...]  # those that differ; or one figure of `Month`, where the log cannot be fitted
    workload: str
    yours: Scenario | Month
    logged: Scenario | Month
    forecast: float
    change: float


class Comparison(NamedTuple):
    forecast: Month
    logged: Month
    reasons: list[Reason]  # largest change first
    calendar: Calendar | None  # a log without times is taken at the forecast's volume
    models: list[Model]  # whose calls are compared, if the log has others too

    @property
    def gap(self) -> float:
        return self.logged.dollars - self.forecast.dollars

    @property
    def holds(self) -> bool:
        return abs(self.gap) <= self.forecast.dollars * CLOSE

    @property
    def main_reason(self) -> Reason | None:
        """The one that brings the forecast nearest to the log. Where errors offset, the largest may overshoot."""
        helpful = [reason for reason in self.reasons if reason.change * self.gap > 0]
        return min(helpful, key=lambda reason: abs(reason.forecast - self.logged.dollars), default=None)


def compare(found: Audit, workloads: Workloads, catalog: Catalog, by: str = "") -> Comparison:
    """With the log's calls on the forecast's models, or with all if it has none. Workloads are matched by name."""
    if not found.has_bill:
        raise InputError("against", "none of this usage can be priced, so there is no bill to set the forecast beside.")
    product, priced = estimate_product(workloads, catalog), found.priced
    used = [model for model in priced.models if any(model.id == result.plan.model.id for result in product.results)]
    taken = [index for index, model in enumerate(priced.models) if model in used or not used]
    forecast = forecast_month(product)
    logged = logged_month(priced.take(np.isin(priced.model, taken)), found.calendar, forecast)
    fits = _fits(found, workloads, np.isin(found.reuse.calls.model, taken), by)
    # Inputs can be set side by side only where the fitted ones stand for the bill.
    is_fitted = (
        fits and found.calendar and sum(fit.whole_bill for fit in fits) > 0.9 * logged.dollars * found.calendar.months
    )
    if is_fitted and all(fit.scenario.hit_rate is None for fit in fits):
        reasons = list(_by_input(product, fits, catalog))
    else:
        reasons = list(_by_figure(forecast, logged))
    reasons = [each for each in reasons if abs(each.change) > min(forecast.dollars, logged.dollars) * _MATTERS]
    reasons.sort(key=lambda reason: -abs(reason.change))
    return Comparison(forecast, logged, reasons, found.calendar, used if len(used) < len(priced.models) else [])


def _fits(found: Audit, workloads: Workloads, chosen: Mask, by: str) -> list[Fit]:
    """One for each workload, or none."""
    if len(workloads) == 1:
        return found.fitter.by_model(chosen)[:1]
    if not by and ROUTE not in found.reading.groupable:
        return []
    labels = found.log.labels(by or ROUTE)
    codes = {name.casefold(): code for code, name in enumerate(labels.names)}
    group = labels.codes[found.reuse.calls.rows]
    fits = [found.fitter.by_model(chosen & (group == codes.get(each.name.casefold(), -1))) for each in workloads]
    return [own[0] for own in fits] if all(fits) else []


def _by_input(product: Product, fits: list[Fit], catalog: Catalog) -> Iterator[Reason]:
    forecast = product.cost("month")
    for place, (workload, fit) in enumerate(zip(product.workloads, fits, strict=True)):
        yours, logged = (
            comparable(each.plan.scenario, each.plan.model) for each in (product.results[place], fit.result)
        )
        for inputs in _differences(yours, logged):
            with suppress(InputError):  # this one value does not go with the rest of the forecast
                cost = with_one_changed(product, place, _with(yours, logged, inputs, catalog), catalog).cost("month")
                yield Reason(inputs, workload.name, yours, logged, cost, cost - forecast)


def _differences(yours: Scenario, logged: Scenario) -> Iterator[tuple[str, ...]]:
    has_blocks = bool(yours.blocks or logged.blocks)
    if has_blocks and yours.prompt != logged.prompt:
        yield (PROMPT,)
    for together in _TOGETHER:
        names = [name for name in together if not (has_blocks and name in SHORT_PROMPT)]
        if differing := tuple(name for name in names if getattr(yours, name) != getattr(logged, name)):
            yield differing


def _with(yours: Scenario, logged: Scenario, inputs: tuple[str, ...], catalog: Catalog) -> Scenario:
    if inputs == (PROMPT,):
        return yours.with_blocks(logged.prompt)
    if inputs == ("model",):
        return on_model(yours, catalog[logged.model], catalog[yours.model])
    if "ttl" in inputs and logged.ttl:
        return on_ttl(yours, catalog[yours.model], logged.ttl)
    return yours.replace(**{name: getattr(logged, name) for name in inputs})


def _by_figure(forecast: Month, logged: Month) -> Iterator[Reason]:
    """The bill is calls × tokens a call × dollars a token. Each factor moves the part of it that it multiplies."""
    parts = {"input_price": forecast.input_dollars}
    if forecast.calls and logged.calls:
        parts |= {
            "calls": forecast.dollars,
            "prompt_per_call": forecast.input_dollars,
            "output_per_call": forecast.output_dollars,
        }
    else:
        parts |= {"prompt_tokens": forecast.input_dollars, "output_tokens": forecast.output_dollars}
    for figure, dollars in parts.items():
        if yours := getattr(forecast, figure):
            change = dollars * (getattr(logged, figure) / yours - 1)
        else:  # a forecast without output
            change = logged.output_dollars if figure.startswith("output") else 0
        yield Reason((figure,), "", forecast, logged, forecast.dollars + change, change)
