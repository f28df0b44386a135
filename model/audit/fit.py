"""The scenario that describes a log's calls on one model and TTL, and its forecast beside what they were billed."""

import math
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from ..analysis.sweep import crossing
from ..catalog.schema import Model
from ..estimate import estimate_on
from ..result import Estimate
from ..scenario.blocks import MOST_COPIES
from ..scenario.inputs import InputError
from ..scenario.scenario import Scenario
from ..scenario.units import DAY, HOUR, rounded
from .billing import LONG, SHORT, day_of, logged_ttls
from .log import Floats, Indexes, Mask
from .reuse import Cause, Reuse

_PAUSE_SECONDS = 60.0
_COMPACTED = 0.8  # a prompt that shrinks below this share of the one before starts a new task
_MOST_GROUPS = 12
_GOOD_FIT = 0.1  # further off than this, the traffic is too mixed to derive a hit rate from


class Fit(NamedTuple):
    """Dollars are for the input side of these calls, over the whole log."""

    result: Estimate
    calls: int
    billed: float
    has_times: bool

    @property
    def forecast(self) -> float:
        call = self.result.per_call
        return (call.cached - call.dollars.output) * self.calls

    @property
    def error(self) -> float:
        return self.forecast / self.billed - 1


def fits(reuse: Reuse, undated: date) -> list[Fit]:
    """Largest bill first."""
    priced = reuse.calls
    billed = priced.rates.cost(priced.usage._replace(output=priced.columns.output * 0))
    group = priced.model * 2 + reuse.is_long
    # Beside calls that cache, those that do not are another workload, and would only blur the mean prompt.
    is_fitted = (reuse.span > 0) | (np.bincount(group, reuse.span) == 0)[group]
    totals = np.bincount(group, billed * is_fitted)
    found = []
    for key in [key for key in np.argsort(-totals) if totals[key] > 0][:_MOST_GROUPS]:
        rows, model = np.flatnonzero((group == key) & is_fitted), priced.models[key // 2]
        slot, time = LONG if key % 2 else SHORT, priced.columns.time[rows]
        with suppress(InputError):  # its calls outgrow what the catalog says that the model takes
            fit = Fit(_with_measured_hits(reuse, rows, model, slot, undated), len(rows), float(totals[key]), False)
            if np.isfinite(time).all() and np.ptp(time) > 0:
                volume = _volume(time, time, len(rows))
                volume.pop("burst_every", None)
                measured = fit._replace(
                    result=estimate_on(fit.result.plan.scenario.replace(**volume), model), has_times=True
                )
                derived = measured._replace(result=_from_traffic(reuse, rows, measured.result))
                fit = derived if abs(derived.error) <= max(_GOOD_FIT, abs(measured.error)) else measured
            found.append(fit)
    return found


def _with_measured_hits(reuse: Reuse, rows: Indexes, model: Model, slot: str, undated: date) -> Estimate:
    """The mean call, at the log's own hit rate. It is all that can be said of a log without times."""
    calls, span = reuse.calls.columns.take(rows), reuse.span[rows]
    prefix = span.mean() or calls.prompt.min()  # where nothing was cached, the shortest prompt is the only hint
    is_off = "off" in model.caching_choices and (reuse.cause[rows] == Cause.NEVER_MARKED).any()
    scenario = Scenario(
        model=model.id,
        ttl=logged_ttls(model)[slot].name,
        priced_on=day_of(float(np.median(calls.time))) if np.isfinite(calls.time).all() else undated,
        prefix_tokens=round(prefix),
        volatile_tokens=round(calls.prompt.mean() - prefix),
        output_tokens=round(calls.output.mean()),
        calls_per_task=1,
        tasks_per_day=len(rows),
        caching="off" if is_off else "on",
        hit_rate=round(float(calls.read.sum() / max(1, span.sum())), 4),
        min_tokens=round(span.min()) if 0 < span.min() < model.min_tokens else None,  # the log outranks the catalog
        batch=bool(reuse.calls.is_batch[rows].mean() > 0.5),
    )
    listed = estimate_on(scenario, model)
    # Fast, flex, regional and off-peak calls pay a multiple of the list price.
    tariff = listed.plan.tariff
    list_input = np.where(calls.prompt > tariff.above_tokens, tariff.long_context.input, tariff.base.input)
    multiple = float(np.median(reuse.calls.rates.input[rows] / list_input))
    if math.isclose(multiple, 1):
        return listed
    prices = model.prices_on(scenario.priced_on)
    return estimate_on(
        scenario.replace(
            input_price=rounded(prices.input * multiple, 6), output_price=rounded(prices.output * multiple, 6)
        ),
        model,
    )


def _from_traffic(reuse: Reuse, rows: Indexes, mean_call: Estimate) -> Estimate:
    calls, span, previous = reuse.calls.columns.take(rows), reuse.span[rows], reuse.previous[rows]
    scenario, model, ttl = mean_call.plan[:3]
    growth = span - reuse.span[previous]
    continues = np.isin(previous, rows) & (span >= reuse.span[previous] * _COMPACTED)
    if not reuse.in_task[rows].all():
        # With no task ids, calls are one task if each extends the last, or if they come in regular runs.
        runs = continues & ~(reuse.gap[rows] >= ttl.lifetime)
        if _period(calls.time[~runs]):
            continues = runs
        elif not (continues.any() and np.median(growth[continues]) > 0):
            continues = continues & reuse.in_task[rows]
    starts = ~continues
    history = max(0, float(growth[continues].mean())) if continues.any() else 0
    prefix = float(span[starts].mean())
    # Long tasks hold most of the tokens, so the length is the one that gives the log's mean prompt.
    length = 1 + 2 * (span.mean() - prefix) / history if history >= 1 else len(rows) / starts.sum()
    length = min(max(round(length), 1 + continues.any()), round(Scenario.fields()["calls_per_task"].input.high))
    inputs: dict[str, Any] = {"history_tokens": round(history), "calls_per_task": length, "hit_rate": None}
    inputs["prefix_tokens"] = max(0, round(scenario.prefix_tokens - round(history) * (length - 1) / 2))
    inputs |= _volume(calls.time[starts], calls.time, len(rows) / length)
    lifetimes: list[float] = [
        ttl.lifetime,
        *(other.lifetime for other in logged_ttls(model).values() if other is not ttl),
    ]
    inputs |= _gaps(reuse.gap[rows][continues], reuse.expected[rows][continues], lifetimes)
    is_stray = np.isin(reuse.cause[rows], (Cause.BROKE_INSIDE_TTL, Cause.MODEL_SWITCH, Cause.UNKNOWN)) & (
        continues | (history < 1)
    )
    inputs["miss_rate"] = rounded(float(reuse.missed[rows][is_stray].sum() / max(1, reuse.expected[rows].sum())), 3)
    if (racing := int((reuse.cause[rows] == Cause.CONCURRENT_START).sum())) and "burst_every" in inputs:
        inputs["fan_out"] = round(1 + racing / max(1, (calls.read == 0).sum() - racing))
    return _with_prefixes(scenario.replace(**inputs), model, float(calls.read.sum() / max(1, calls.prompt.sum())))


def _period(starts: Floats) -> float:
    """The interval at which these times repeat, or 0 if they do not."""
    gaps = np.diff(starts)
    gaps = gaps[gaps > _PAUSE_SECONDS]  # shorter ones lie inside a burst
    if len(gaps) < 4:
        return 0
    typical = float(np.median(gaps))
    return min(DAY, round(typical)) if (abs(gaps - typical) < typical * 0.05).mean() > 0.8 else 0


def _volume(starts: Floats, times: Floats, tasks: float) -> dict[str, Any]:
    """Days begin in the middle of the quietest stretch of the clock, so that midnight does not split a working day."""
    clock = np.unique(times % DAY // 60) * 60
    quiet = np.diff(clock, append=clock[0] + DAY)
    day = (starts - clock[quiet.argmax()] - quiet.max() / 2) // DAY
    _, first, counts = np.unique(day, return_index=True, return_counts=True)
    period, days = _period(starts), len(first)
    spread = starts[first + counts - 1] - starts[first]
    window = float((spread + (period or spread / np.maximum(1, counts - 1))).mean()) or float(np.ptp(times))
    found = {
        "tasks_per_day": rounded(tasks / days, 4),
        "active_hours": min(24, max(0.01, rounded(window / HOUR, 3))),
        "days_per_month": max(1, round(30 * days / (np.ptp(day) + 1))),
    }
    return found | ({"burst_every": period} if period else {})


def _gaps(gaps: Floats, tokens_at_stake: Floats, lifetimes: list[float]) -> dict[str, float]:
    """Steps, and lognormal pauses that outlast each TTL as often as the log's do, weighted by the tokens at stake."""
    if not len(gaps):
        return {}
    is_pause: Mask = gaps > max(_PAUSE_SECONDS, 3 * float(np.percentile(gaps, 25)))
    found = {"call_gap": min(DAY, rounded(float(np.median(gaps[~is_pause]))))}
    if is_pause.any():
        share, logs = float(is_pause.mean()), np.log(gaps[is_pause])
        centre, spread = float(np.median(logs)), min(4, float(logs.std()))
        shares = [
            float(tokens_at_stake[gaps >= each].sum() / max(1, tokens_at_stake.sum())) / share for each in lifetimes
        ]
        tails = [
            (math.log(each), NormalDist().inv_cdf(beyond))
            for each, beyond in zip(lifetimes, shares, strict=True)
            if 0 < beyond < 1 and found["call_gap"] < each
        ]
        if tails and spread > 0.1:
            (first, first_z), (last, last_z) = tails[0], tails[-1]
            if first_z != last_z:  # two TTLs fix the spread as well as the centre
                spread = min(4, (last - first) / (first_z - last_z))
            centre = first + spread * first_z
        median = min(DAY, max(1, rounded(math.exp(centre), 3)))
        found |= {"pause_share": rounded(share, 3), "pause_median": median, "pause_spread": round(spread, 2)}
    return found


def _with_prefixes(scenario: Scenario, model: Model, read_share: float) -> Estimate:
    """A log does not say how many prefixes compete, so this takes the number that comes nearest to its share read."""

    def with_count(prefixes: float) -> Estimate:
        return estimate_on(scenario.replace(prefixes=round(prefixes)), model)

    def candidates() -> Iterator[Estimate]:
        yield (one := with_count(1))
        if one.read_share > read_share + 1e-6:
            most = min(MOST_COPIES, max(100, 100 * scenario.tasks_per_day))
            found = rounded(crossing(lambda count: with_count(count).read_share > read_share, 1, most, within=0.3), 2)
            yield from (with_count(found), with_count(max(1, found - 1)))

    return min(candidates(), key=lambda result: abs(result.read_share - read_share))
