"""The scenario that describes a log's calls on one model and TTL, and its forecast beside what they were billed."""

import math
from contextlib import suppress
from datetime import date
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ..catalog.schema import Model
from ..estimate import estimate_on
from ..result import Estimate
from ..scenario.blocks import AT_SCENARIO_TTL, Block
from ..scenario.inputs import InputError
from ..scenario.scenario import Scenario
from ..scenario.units import HOUR, rounded
from .billing import LONG, SHORT, logged_ttls
from .calendar import DAYS_A_MONTH, Calendar, calendar_of
from .causes import RACE_SECONDS, Cause, Diagnosis, write_premium
from .fit_tasks import Inputs, Tasks, early_growth, find_tasks, gap_inputs, task_inputs
from .fit_tenants import tenant_inputs
from .log import Indexes, Mask, day_of
from .reuse import Reuse
from .rows import narrowed

_MOST_FITS = 12
_GOOD_FIT = 0.1  # further off than this, the traffic is too mixed to derive a hit rate from
_MATTERS = 0.01  # a share of the bill


class Fit(NamedTuple):
    """Dollars are for the input side of these calls, over the whole log."""

    result: Estimate
    calls: int
    billed: float
    whole_bill: float  # output included
    has_times: bool = False
    text: int | None = None  # its one family, where a hash sets that apart from every other

    @property
    def label(self) -> str:
        how = "uncached" if self.scenario.caching == "off" else self.scenario.ttl
        return f"{self.result.plan.model.name}, {how}"

    @property
    def shared_text(self) -> tuple[str, int, int | None] | None:
        """Equal for fits whose calls start with the same prefix."""
        return (self.scenario.model, self.scenario.prefix_tokens, self.text) if self.scenario.prefix_tokens else None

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
    reuse: Reuse
    diagnosis: Diagnosis
    calendar: Calendar | None  # of the whole log
    undated: date

    def by_model(self, chosen: Mask) -> list[Fit]:
        """One for each model and TTL among these calls, largest bill first."""
        calls, caches = self.reuse.calls, self.reuse.caches
        # Beside calls that cache, those that do not are another workload, and would only blur the mean prompt.
        kind = narrowed((calls.model * 2 + (self.reuse.lineage.is_long & caches)) * 2 + caches)
        totals = np.bincount(kind, calls.billed * chosen)
        found = []
        for key in np.argsort(-totals)[:_MOST_FITS]:
            if totals[key] > 0 and (fit := self.one(narrowed(np.flatnonzero((kind == key) & chosen)))):
                found.append(fit)
        return found

    def one(self, rows: Indexes) -> Fit | None:
        """For calls on one model. None if they outgrow what the catalog says that it takes, or cost nothing."""
        calls = self.reuse.calls.take(rows)
        model, time = calls.models[calls.model[0]], calls.columns.time
        whole_bill = float(calls.billed.sum())
        billed = float(calls.rates.cost(replace(calls.usage, output=calls.columns.output * 0)).sum())
        if not billed:
            return None
        try:
            measured = Fit(estimate_on(self._mean_call(rows, model), model), len(rows), billed, whole_bill)
        except InputError:
            return None
        if self.calendar is None or np.isnan(time).any() or time[0] == time[-1]:
            return measured

        scenario = measured.scenario
        tasks = find_tasks(self.reuse, rows, model.ttl(scenario.ttl).lifetime)
        calendar = _within(calendar_of(self.reuse.calls.columns.time[tasks.starts]), self.calendar)
        at_volume = scenario.replace(**_in_range(_volume(calendar._replace(period=None), len(rows))))
        family = self.reuse.lineage.family.group[rows]
        text = int(family[0]) if self.reuse.lineage.has_hash[rows[0]] and (family == family[0]).all() else None
        measured = measured._replace(result=estimate_on(at_volume, model), has_times=True, text=text)
        with suppress(InputError):
            derived = measured._replace(result=self._from_traffic(tasks, calendar, measured))
            if abs(derived.error) <= max(_GOOD_FIT, abs(measured.error)):
                return derived
        return measured

    def _mean_call(self, rows: Indexes, model: Model) -> Scenario:
        """At the log's own hit rate. It is all that can be said of a log without times."""
        reuse, calls = self.reuse, self.reuse.calls.columns.take(rows)
        span, caches = reuse.span[rows], bool(reuse.caches[rows].any())
        # Where nothing could be cached, the shortest prompt is the only hint.
        prefix = span.mean() or calls.prompt.min()
        is_off = (
            not caches and "off" in model.caching_choices and (self.diagnosis.cause[rows] == Cause.NEVER_MARKED).any()
        )
        shortest = span.min(where=reuse.caches[rows], initial=np.inf)
        scenario = Scenario(
            model=model.id,
            ttl=logged_ttls(model)[LONG if (reuse.lineage.is_long & reuse.caches)[rows].mean() > 0.5 else SHORT].name,
            priced_on=self.undated if np.isnan(calls.time).any() else day_of(calls.time[len(rows) // 2]),
            prefix_tokens=round(prefix),
            volatile_tokens=round(calls.prompt.mean() - prefix),
            output_tokens=round(calls.output.mean()),
            calls_per_task=1,
            tasks_per_day=len(rows),
            caching="off" if is_off else "on",
            hit_rate=round(float(calls.read.sum() / max(1, span.sum())), 4),
            min_tokens=round(shortest) if shortest < model.min_tokens else None,  # the log outranks the catalog
            batch=bool(reuse.calls.is_batch[rows].mean() > 0.5),
        )
        return self._at_logged_prices(scenario, rows, model)

    def _at_logged_prices(self, scenario: Scenario, rows: Indexes, model: Model) -> Scenario:
        """Fast, flex, regional, discounted and off-peak calls pay a multiple of the list price."""
        tariff, prompt = estimate_on(scenario, model).plan.tariff, self.reuse.calls.columns.prompt[rows]
        listed = np.where(prompt > tariff.above_tokens, tariff.long_context.input, tariff.base.input)
        multiple = float((self.reuse.calls.rates.input[rows] * prompt).sum() / (listed * prompt).sum())
        if math.isclose(multiple, 1, rel_tol=1e-3):
            return scenario
        if multiple < 1:
            return scenario.replace(discount=round(1 - multiple, 4))
        prices = model.prices_on(scenario.priced_on)
        return scenario.replace(
            input_price=rounded(prices.input * multiple, 6), output_price=rounded(prices.output * multiple, 6)
        )

    def _from_traffic(self, tasks: Tasks, calendar: Calendar, mean_call: Fit) -> Estimate:
        reuse, rows, plan = self.reuse, tasks.rows, mean_call.result.plan
        in_force = plan.model.ttl(mean_call.scenario.ttl)
        others = [ttl.lifetime for ttl in logged_ttls(plan.model).values() if ttl is not in_force]
        lifetimes: list[float] = [in_force.lifetime, *others]
        later = rows[tasks.continues & ~tasks.resumes]
        early = early_growth(reuse, tasks)
        inputs = task_inputs(reuse, tasks, early) | _volume(calendar, len(tasks.starts)) | self._miss_inputs(tasks)
        inputs |= gap_inputs(reuse.own.gap[later], reuse.own.tokens[later], lifetimes)
        family = reuse.lineage.family.group[tasks.starts]
        has_tenants = bool((family != family[0]).any())
        if has_tenants:
            inputs |= tenant_inputs(family, reuse.calls.columns.time[tasks.starts], calendar, lifetimes)
        scenario = self._with_prompt(mean_call, tasks, early, has_tenants).replace(**_in_range(inputs), hit_rate=None)
        return estimate_on(scenario, plan.model)

    def _miss_inputs(self, tasks: Tasks) -> Inputs:
        reuse, rows = self.reuse, tasks.rows[~tasks.resumes]
        cause, is_later = self.diagnosis.cause[rows], tasks.continues[~tasks.resumes]
        is_stray = np.isin(cause, (Cause.BROKE_INSIDE_TTL, Cause.MODEL_SWITCH, Cause.UNKNOWN))
        # Where a call was taken for a task of its own only for want of ids, what it missed may not have been there.
        is_stray &= is_later | reuse.lineage.is_known[rows] | ~is_later.any()
        could_hit = reuse.own.tokens[rows][cause != Cause.EXPIRED].sum()
        found: Inputs = {"miss_rate": rounded(float(reuse.missed[rows][is_stray].sum() / max(1, could_hit)), 3)}
        if (cause == Cause.CONCURRENT_START).any():
            starts = tasks.starts
            found["fan_out"] = round(len(starts) / max(1, (~(reuse.shared.gap[starts] < RACE_SECONDS)).sum()))
        return found

    def _with_prompt(self, mean_call: Fit, tasks: Tasks, early: float, has_tenants: bool) -> Scenario:
        """A task's first prompt, cut into what all send, what its tenant sends, and what is its own."""
        reuse, starts = self.reuse, tasks.starts
        if not reuse.span[starts].any():
            return mean_call.scenario
        head = round(float(reuse.span[tasks.rows][tasks.first].mean()) + early)  # by calls, since every call sends it
        # Without a hash, only a task that started beside a live entry shows how much it shares.
        shows = reuse.lineage.has_hash[starts] | (reuse.shared.gap[starts] < reuse.lineage.lifetime[starts])
        shown = starts[shows] if shows.any() else starts[reuse.shared.tokens[starts] > 0]
        shared = min(head, round(float(reuse.shared.tokens[shown].mean()))) if len(shown) else head
        own_dollars = (head - shared) * float(write_premium(reuse.calls.take(starts)).sum())
        if own_dollars < mean_call.billed * _MATTERS:
            shared = head
        common = min(shared, round(float(reuse.common.tokens[starts].mean()))) if has_tenants else shared
        scenario = mean_call.scenario.replace(prefix_tokens=common, tenant_tokens=shared - common)
        if shared == head:
            return scenario
        own = Block(name="Each task's opening", tokens=head - shared, varies="task", breakpoint=AT_SCENARIO_TTL)
        above = [block for block in scenario.prompt if block.varies != "call" and block.tokens]
        return scenario.with_blocks((*above, own, *(block for block in scenario.prompt if block.varies == "call")))


def _within(own: Calendar, whole: Calendar) -> Calendar:
    """Some of a log's calls, spread over all its days, so that their month is their share of the log's."""
    if own.days >= whole.days - 1:
        return own._replace(days=whole.days, active_days=own.active_days * whole.days / own.days)
    return own._replace(days=whole.days)


def _volume(calendar: Calendar, tasks: int) -> Inputs:
    days_per_month = max(1, round(DAYS_A_MONTH * calendar.active_days / calendar.days, 1))
    return {
        "tasks_per_day": rounded(tasks / calendar.months / days_per_month, 4),
        "days_per_month": days_per_month,
        "active_hours": rounded(calendar.window / HOUR, 3),
        "peak_ratio": rounded(calendar.peak_ratio, 2),
        "burst_every": calendar.period or 0,
    }


def _in_range(inputs: Inputs) -> Inputs:
    return {name: Scenario.fields()[name].nearest(value) for name, value in inputs.items()}
