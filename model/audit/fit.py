"""The scenario that describes a log's calls on one model and TTL, and its forecast beside what they were billed."""

import math
from contextlib import suppress
from datetime import date
from typing import NamedTuple

import pandas as pd

from ..catalog.schema import Model
from ..catalog.tariffs import MILLION
from ..estimate import estimate_on
from ..result import Estimate
from ..scenario.inputs import InputError
from ..scenario.scenario import Scenario
from ..scenario.units import HOUR, rounded
from .calendar import DAYS_A_MONTH, Calendar, calendar_of
from .causes import Cause, write_premium
from .fit_tasks import InputValues, early_growth, gap_inputs, task_inputs, with_tasks
from .fit_tenants import tenant_inputs
from .lineage import RACE_SECONDS
from .log import day_of, prompt_tokens
from .prices import LONG, SHORT, PriceList, logged_ttls

_MOST_FITS = 12
_GOOD_FIT = 0.1  # further off than this, the traffic is too mixed to derive a hit rate from
_MATTERS = 0.01  # a share of the bill
_OF_A_START = [
    *("time", "read", "write", "write_long", "tariff", "family", "follows", "in_task", "has_hash", "lifetime"),
    *("span", "growth", "own_tokens", "shared_tokens", "shared_gap", "common_tokens"),
]


class Fit(NamedTuple):
    """Dollars are for the input side of these calls, over the whole log."""

    result: Estimate
    calls: int
    billed: float
    whole_bill: float  # output included
    has_times: bool = False
    family: int | None = None  # if it has only one, and a hash sets that apart from every other

    @property
    def label(self) -> str:
        how = "uncached" if self.scenario.caching == "off" else self.scenario.ttl
        return f"{self.result.plan.model.name}, {how}"

    @property
    def shared_text(self) -> tuple[str, int, int | None] | None:
        """Equal for fits whose calls start with the same prefix."""
        return (self.scenario.model, self.scenario.prefix_tokens, self.family) if self.scenario.prefix_tokens else None

    @property
    def scenario(self) -> Scenario:
        return self.result.plan.scenario

    @property
    def forecast(self) -> float:
        call = self.result.per_call
        return (call.cached - call.dollars.output) * self.calls

    @property
    def error(self) -> float:
        return self.forecast / self.billed - 1


class Fitter(NamedTuple):
    prices: PriceList
    calendar: Calendar | None  # of the whole log
    undated: date

    def by_model(self, calls: pd.DataFrame) -> list[Fit]:
        """One for each model and TTL among these calls, largest bill first."""
        # Beside calls that cache, those that do not are another workload, and would only blur the mean prompt.
        kind = calls.model_number * 3 + calls.caches + (calls.caches & calls.is_long)
        largest = calls.billed.groupby(kind).sum().nlargest(_MOST_FITS)
        return [fit for each in largest.index if (fit := self.one(calls[kind == each]))]

    def one(self, calls: pd.DataFrame) -> Fit | None:
        """For calls on one model. None if they outgrow what the catalog says that it takes, or cost nothing."""
        model, whole_bill = self.prices.models[calls.model_number.iloc[0]], float(calls.billed.sum())
        billed = whole_bill - float((calls.output * self.prices.rates(calls).output).sum()) / MILLION
        if billed <= whole_bill * 1e-9:
            return None
        try:
            measured = Fit(estimate_on(self._mean_call(calls, model), model), len(calls), billed, whole_bill)
        except InputError:
            return None
        if self.calendar is None or calls.time.hasnans or calls.time.iloc[0] == calls.time.iloc[-1]:
            return measured

        calls = with_tasks(calls, model.ttl(measured.scenario.ttl).lifetime)
        calendar = _within(calendar_of(calls.time[~calls.continues].to_numpy()), self.calendar)
        at_volume = measured.scenario.replace(**_in_range(_volume(calendar._replace(period=None), len(calls))))
        family = int(calls.family.iloc[0]) if calls.has_hash.iloc[0] and calls.family.nunique() == 1 else None
        measured = measured._replace(result=estimate_on(at_volume, model), has_times=True, family=family)
        with suppress(InputError):
            derived = measured._replace(result=self._from_traffic(calls, calendar, measured))
            if abs(derived.error) <= max(_GOOD_FIT, abs(measured.error)):
                return derived
        return measured

    def _mean_call(self, calls: pd.DataFrame, model: Model) -> Scenario:
        """At the log's own hit rate. It is all that can be said of a log without times."""
        span, prompt = calls.span.astype(float), prompt_tokens(calls)
        prefix = span.mean() or prompt.min()  # where nothing could be cached, the shortest prompt is the only hint
        is_unmarked = calls.may_be_unmarked & (calls.cause != Cause.UNDER_MINIMUM)
        shortest = span[calls.caches].min()
        scenario = Scenario(
            model=model.id,
            ttl=logged_ttls(model)[LONG if (calls.is_long & calls.caches).mean() > 0.5 else SHORT].name,
            priced_on=self.undated if calls.time.hasnans else day_of(calls.time.iloc[len(calls) // 2]),
            prefix_tokens=round(prefix),
            volatile_tokens=round(prompt.mean() - prefix),
            output_tokens=round(calls.output.mean()),
            calls_per_task=1,
            tasks_per_day=len(calls),
            caching="off" if is_unmarked.any() and "off" in model.caching_choices else "on",
            hit_rate=round(float(calls.read.sum() / max(1, span.sum())), 4),
            min_tokens=round(shortest) if shortest < model.min_tokens else None,  # the log outranks the catalog
            batch=bool(calls.modes.str.contains("batch").mean() > 0.5),
        )
        return self._at_logged_prices(scenario, calls, model)

    def _at_logged_prices(self, scenario: Scenario, calls: pd.DataFrame, model: Model) -> Scenario:
        """Fast, flex, regional, discounted and off-peak calls pay a multiple of the list price."""
        tariff, prompt = estimate_on(scenario, model).plan.tariff, prompt_tokens(calls)
        long_prompts = prompt[prompt > tariff.above_tokens].sum()
        at_list = long_prompts * tariff.long_context.input + (prompt.sum() - long_prompts) * tariff.base.input
        multiple = float((prompt * self.prices.rates(calls).input).sum() / at_list)
        if math.isclose(multiple, 1, rel_tol=1e-3):
            return scenario
        if multiple < 1:
            return scenario.replace(discount=round(1 - multiple, 4))
        listed = model.prices_on(scenario.priced_on)
        return scenario.replace(
            input_price=rounded(listed.input * multiple, 6), output_price=rounded(listed.output * multiple, 6)
        )

    def _from_traffic(self, calls: pd.DataFrame, calendar: Calendar, mean_call: Fit) -> Estimate:
        model = mean_call.result.plan.model
        in_force = model.ttl(mean_call.scenario.ttl)
        others = [ttl.lifetime for ttl in logged_ttls(model).values() if ttl is not in_force]
        lifetimes: list[float] = [in_force.lifetime, *others]
        is_later, early = calls.continues & ~calls.resumes, early_growth(calls)
        inputs = task_inputs(calls, early) | _volume(calendar, int((~calls.continues).sum())) | _miss_inputs(calls)
        inputs |= gap_inputs(calls.own_gap[is_later], calls.own_tokens[is_later], lifetimes)
        starts = calls.loc[~calls.continues, _OF_A_START]
        if starts.family.nunique() > 1:
            inputs |= tenant_inputs(starts.family, starts.time, calendar, lifetimes)
        opening = round(float(calls.opening.astype(float).mean()) + early)  # by calls, since every call sends it
        scenario = self._with_prompt(mean_call, starts, opening) if starts.span.any() else mean_call.scenario
        return estimate_on(scenario.replace(**_in_range(inputs), hit_rate=None), model)

    def _with_prompt(self, mean_call: Fit, starts: pd.DataFrame, opening: int) -> Scenario:
        """A task's first prompt, cut into what all send, what its tenant sends, and what is its own."""
        # Without a hash, only a task that started beside a live entry shows how much it shares.
        shows = starts.has_hash | (starts.shared_gap < starts.lifetime)
        # With no ids either, the call before belongs to another task. An equal length is then the same text.
        is_unnamed = starts.follows & ~starts.in_task & ~starts.has_hash
        tokens = starts.shared_tokens.mask(is_unnamed, starts.own_tokens.where(starts.growth == 0, starts.read))
        shown = tokens[shows if shows.any() else tokens > 0]
        shared = min(opening, round(float(shown.mean()))) if len(shown) else opening
        if (opening - shared) * write_premium(starts, self.prices).sum() < mean_call.billed * _MATTERS:
            shared = opening
        common = min(shared, round(float(starts.common_tokens.mean()))) if starts.family.nunique() > 1 else shared
        return mean_call.scenario.replace(
            prefix_tokens=common, tenant_tokens=shared - common, task_tokens=opening - shared
        )


def _miss_inputs(calls: pd.DataFrame) -> InputValues:
    is_counted = ~calls.resumes & ~calls.slides
    is_stray = is_counted & calls.cause.isin([Cause.BROKE_INSIDE_TTL, Cause.MODEL_SWITCH, Cause.UNKNOWN])
    if (is_counted & calls.continues).any():
        # Where a call was taken for a task of its own only for want of ids, what it missed may not have been there.
        is_stray &= calls.continues | calls.is_same_text
    could_hit = calls.own_tokens[is_counted & (calls.cause != Cause.EXPIRED)].sum()
    inputs: InputValues = {"miss_rate": rounded(float(calls.missed[is_stray].sum() / max(1, could_hit)), 3)}
    if (calls.cause == Cause.CONCURRENT_START).any():
        start_gaps = calls.shared_gap[~calls.continues]
        inputs["fan_out"] = round(len(start_gaps) / max(1, (~(start_gaps < RACE_SECONDS)).sum()))
    return inputs


def _within(own: Calendar, whole: Calendar) -> Calendar:
    """Some of a log's calls, spread over all its days, so that their month is their share of the log's."""
    if whole.days < 1:  # a short log that stands for a longer day
        return whole._replace(period=own.period)
    if own.days >= whole.days - 1:
        return own._replace(days=whole.days, active_days=own.active_days * whole.days / own.days)
    return own._replace(days=whole.days)


def _volume(calendar: Calendar, tasks: int) -> InputValues:
    days_per_month = max(1, round(DAYS_A_MONTH * calendar.active_days / calendar.days, 1))
    return {
        "tasks_per_day": rounded(tasks / calendar.months / days_per_month, 4),
        "days_per_month": days_per_month,
        "active_hours": rounded(calendar.window / HOUR, 3),
        "peak_ratio": rounded(calendar.peak_ratio, 2),
        "burst_every": calendar.period or 0,
    }


def _in_range(inputs: InputValues) -> InputValues:
    return {
        name: value if isinstance(value, str) else Scenario.fields()[name].nearest(value)
        for name, value in inputs.items()
    }
