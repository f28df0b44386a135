"""Real traffic from the reference data: the inputs that its owner could state, and its input bill.

The bills are worked out from the traces alone, at Opus 5's list prices.
"""

from collections import defaultdict
from statistics import median
from typing import NamedTuple

import numpy as np
import pandas as pd
import yaml

from cachecost.model import Scenario, estimate

_COMMON = {"model": "claude-opus-5", "priced_on": "2027-01-02"}
_INPUT, _READ = 5e-6, 0.5e-6
_WRITE = {"5m": 6.25e-6, "1h": 10e-6}
_LIFETIME = {"5m": 300, "1h": 3600}
_DAY = 86_400

_TENANT_TOKENS = 6000
_BIN, _STEP = 600, 300  # the trace counts by 10 minutes; both TTLs are whole steps
_OTHER_VOLUMES = (150, 1500, 15_000, 150_000)

_SESSIONS_A_DAY = 10
_FEWEST_SESSIONS = 20
_PAUSE = 60  # a longer gap is a wait for a person
_COMPACTED = 0.8  # a prompt under this share of the one before follows a compaction


class Case(NamedTuple):
    traffic: str  # cases of one traffic differ in their TTL alone
    inputs: dict
    per_day: float


class Score(NamedTuple):
    errors: dict  # by traffic and TTL
    verdicts: list  # for each case, whether the forecast is right that caching pays or does not
    overpaid: list  # for each traffic known on both TTLs, what the forecast's choice costs over the best one

    @property
    def median(self):
        return median(map(abs, self.errors.values()))

    @property
    def worst(self):
        return max(map(abs, self.errors.values()))


def score(cases, catalog):
    errors, verdicts, bills, forecasts = {}, [], defaultdict(dict), defaultdict(dict)
    for case in cases:
        day, ttl = estimate(Scenario(**case.inputs), catalog).per_day, case.inputs["ttl"]
        # Exact for the tenants. The sessions are several times cheaper with caching, so its error decides nothing.
        uncached = day.uncached - day.dollars.output
        forecast = day.cached - day.dollars.output
        errors[f"{case.traffic}, {ttl}"] = forecast / case.per_day - 1
        verdicts.append((forecast < uncached) == (case.per_day < uncached))
        bills[case.traffic] |= {"off": uncached, ttl: case.per_day}
        forecasts[case.traffic] |= {"off": uncached, ttl: forecast}
    overpaid = [
        real[min(real, key=forecasts[traffic].get)] / min(real.values()) - 1
        for traffic, real in bills.items()
        if real.keys() >= _WRITE.keys() and "as billed" not in traffic  # those are other sessions on each TTL
    ]
    return Score(errors, verdicts, overpaid)


def published_cases(reference):
    cases = yaml.safe_load((reference / "cases" / "real_traffic.yaml").read_text())
    return [Case(case["name"].rpartition(",")[0], case["scenario"], case["per_day"]) for case in cases]


def tenant_rates(reference):
    """For each service, its requests by tenant and by 10 minutes."""
    trace = pd.read_csv(reference / "data" / "traces" / "tenant_rates.csv.gz")
    rates = {}
    for service, rows in trace.groupby("service"):
        table = rows.pivot_table("requests", "tenant", "start_s", aggfunc="sum", fill_value=0)
        rates[service] = table.reindex(columns=range(0, rows.start_s.max() + 1, _BIN), fill_value=0).to_numpy()
    return rates


def tenant_cases(name, requests, volumes, described=None):
    """The inputs describe `described`, by default the same requests that give the bill."""
    inputs = _COMMON | _tenant_inputs(requests if described is None else described)
    return [
        Case(
            f"{name}, {volume} calls a day",
            inputs | {"tasks_per_day": volume, "ttl": ttl},
            _tenant_bill(requests, volume, ttl),
        )
        for volume in volumes
        for ttl in _WRITE
    ]


def _tenant_inputs(requests):
    requests = requests[requests.any(axis=1)]
    busiest_first = np.sort(requests.sum(axis=1))[::-1]
    held = np.append(0, busiest_first.cumsum() / busiest_first.sum())
    return {
        "prefix_tokens": 0,
        "tenant_tokens": _TENANT_TOKENS,
        "calls_per_task": 1,
        "tenants": len(requests),
        "tenant_skew": round(float(np.interp(len(requests) / 10, range(len(held)), held)), 2),
        "tenant_activity": round(float(requests.reshape(len(requests), -1, 3600 // _BIN).any(axis=2).mean()), 2),
    }


def _tenant_bill(requests, volume, ttl):
    """The exact expectation for random arrivals inside each 10 minutes, with the period as a loop."""
    days = requests.shape[1] * _BIN / _DAY
    calls = np.repeat(requests, _BIN // _STEP, axis=1).astype(float)
    calls *= volume * days / calls.sum()
    # The calls expected in the last TTL move in a straight line through a step, from `before` to `after`.
    after = sum(np.roll(calls, back, axis=1) for back in range(_LIFETIME[ttl] // _STEP))
    before = np.roll(after, 1, axis=1)
    change = np.maximum(abs(after - before), 1e-12)
    cold = np.exp(-np.minimum(before, after)) * -np.expm1(-change) / change
    misses = (calls * cold).sum() / days
    return float(_TENANT_TOKENS * (misses * _WRITE[ttl] + (volume - misses) * _READ))


def other_tenant_cases(reference):
    cases = []
    for service, requests in tenant_rates(reference).items():
        cases += tenant_cases(service, requests, _OTHER_VOLUMES)
        days = np.split(requests, requests.shape[1] * _BIN // _DAY, axis=1)
        for day in range(1, len(days), 3):
            cases += tenant_cases(f"{service}, day {day + 1}", days[day], _OTHER_VOLUMES[1:3])
    return cases


def next_week_cases(reference):
    """Described from the first week, billed on the second."""
    cases = []
    for service, requests in tenant_rates(reference).items():
        if requests.shape[1] * _BIN == 14 * _DAY:
            first, second = np.split(requests, 2, axis=1)
            cases += tenant_cases(f"{service}, second week", second, _OTHER_VOLUMES, described=first)
    return cases


def replayed_sessions(reference):
    return pd.read_csv(reference / "data" / "traces" / "coding_sessions.csv.gz")


def billed_sessions(reference):
    calls = pd.read_csv(reference / "data" / "claude_code_calls.csv.gz")
    sent = pd.to_datetime(calls.t_request)
    on_1h = calls.groupby("session").write_1h.transform("sum") > 0
    return calls.assign(
        seconds=(sent - sent.min()).dt.total_seconds(),
        prompt=calls.input_tokens + calls.cache_read + calls.cache_write,
        ttl=np.where(on_1h, "1h", "5m"),
    )


def replayed_cases(name, calls):
    gap, cases = calls.groupby("session").seconds.diff(), []
    for ttl, price in _WRITE.items():
        read = calls.shared.where(gap < _LIFETIME[ttl], 0)
        cases.append(_session_case(name, calls, ttl, read * _READ + (calls.prompt - read) * price))
    return cases


def billed_cases(name, calls):
    cases = []
    for ttl, own in calls.groupby("ttl"):
        if own.session.nunique() >= _FEWEST_SESSIONS:
            dollars = own.input_tokens * _INPUT + own.cache_read * _READ + own.cache_write * _WRITE[ttl]
            cases.append(_session_case(f"{name} as billed", own, ttl, dollars))
    return cases


def _session_case(name, calls, ttl, dollars):
    sessions = calls.groupby("session")
    lengths, prefix = sessions.size(), sessions.prompt.first().mean()
    gap, previous = sessions.seconds.diff().dropna(), sessions.prompt.shift()
    pauses, compacted = gap[gap > _PAUSE], calls.prompt < _COMPACTED * previous
    inputs = {
        "prefix_tokens": round(prefix),
        "history_tokens": round((calls.prompt - previous)[~compacted].mean()),
        "tasks_per_day": _SESSIONS_A_DAY,
        "prefixes": 1_000_000,  # the sessions are from many people and repositories
        "call_gap": float(gap[gap <= _PAUSE].median()),
        "pause_share": len(pauses) / len(gap),
        "pause_median": float(pauses.median()),
        "pause_spread": float(np.log(pauses).std()),
        "miss_rate": 0.01,
        "calls_per_task": float(lengths.mean()),
        "calls_spread": float(lengths.std() / lengths.mean()),
        "ttl": ttl,
    }
    if compacted.any():
        inputs["compact_at"] = round(previous[compacted].median())
        inputs["summary_tokens"] = max(0, round(calls.prompt[compacted].mean() - prefix))
    return Case(name, _COMMON | inputs, float(dollars.sum() / len(lengths) * _SESSIONS_A_DAY))


def other_session_cases(reference):
    replayed, billed, cases = replayed_sessions(reference), billed_sessions(reference), []
    for model, calls in replayed.groupby(replayed.groupby("session").model.transform("first")):
        if calls.session.nunique() < _FEWEST_SESSIONS:
            continue
        parts = min(4, calls.session.nunique() // _FEWEST_SESSIONS)
        for part, own in calls.groupby(pd.cut(calls.session.rank(method="dense"), parts, labels=False)):
            cases += replayed_cases(f"{model}, part {part + 1}", own)
    for column in ("user", "model"):
        for name, calls in billed.groupby(billed.groupby("session")[column].transform("first")):
            cases += billed_cases(name, calls)
    return cases
