"""The inputs that describe a log's tasks: their prompt, length, growth, compaction and pauses."""

import math
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from ..scenario.units import rounded
from .calendar import period_of
from .log import Floats, Indexes, Mask
from .reuse import Reuse
from .rows import Threads, narrowed

_PAUSE_SECONDS = 60.0
Inputs = dict[str, Any]


class Tasks(NamedTuple):
    """Some of a log's calls, cut into tasks. All but `rows` have an entry for each of those calls."""

    rows: Indexes
    continues: Mask
    resumes: Mask  # it continues, after a compaction
    first: Indexes  # the place in `rows` of its task's first call

    @property
    def starts(self) -> Indexes:
        return self.rows[~self.continues]


def find_tasks(reuse: Reuse, rows: Indexes, lifetime: float) -> Tasks:
    chain, in_task = reuse.lineage.chain, reuse.lineage.in_task[rows]
    is_taken = np.zeros(len(reuse.span), np.bool_)
    is_taken[rows] = True
    previous, is_compacted = chain.previous[rows], reuse.is_compacted[rows]
    continues = (previous >= 0) & is_taken[previous] & (in_task | ~is_compacted)
    if not in_task.all():
        # With no task ids, calls are one task if they come in regular runs, or if each extends the last.
        runs = continues & ~(reuse.own.gap[rows] >= lifetime)
        growth = (reuse.span[rows] - reuse.span[previous])[continues]
        if period_of(reuse.calls.columns.time[rows][~runs]):
            continues = runs
        elif not (len(growth) and np.median(growth) > 0):
            continues &= in_task
    return Tasks(rows, continues, continues & is_compacted, narrowed(Threads(chain.group[rows]).latest(~continues)))


def early_growth(reuse: Reuse, tasks: Tasks) -> float:
    """Real histories grow fastest at first, as an agent reads its way in; the calculator's grow evenly. These tokens,
    moved from each pass's growth to its opening, give both the same mean prompt and the same tokens written."""
    span, opens = reuse.span[tasks.rows], ~tasks.continues | tasks.resumes
    openers = np.flatnonzero(opens)
    in_pass = np.searchsorted(openers, Threads(tasks.first).latest(opens))
    calls, ends = np.bincount(in_pass), np.zeros(len(openers), np.intp)
    np.maximum.at(ends, in_pass, np.arange(len(span)))
    opening, closing = span[openers].astype(np.float64), span[ends].astype(np.float64)
    above_even = float(span.sum(dtype=np.float64) - (calls * (opening + closing) / 2).sum()) / len(span)
    grown = float((closing - opening).mean())
    return min(max(0, 2 * above_even), max(0, grown) / 2) if (calls > 2).any() else 0


def task_inputs(reuse: Reuse, tasks: Tasks, early: float) -> Inputs:
    rows, continues, resumes, first = tasks
    calls, span, previous = reuse.calls.columns, reuse.span[rows], reuse.lineage.chain.previous[rows]
    lengths = np.bincount(first, ~resumes, len(rows))[~continues]  # the calculator adds the call after a summary
    grows = continues & ~resumes
    grown = float((span - reuse.span[previous])[grows].sum()) - early * int((~grows).sum())
    growth = max(0, grown / max(1, int(grows.sum())))
    is_summary = np.isin(rows, previous[resumes])
    found: Inputs = {
        "calls_per_task": rounded(float(lengths.mean()), 4),
        "calls_spread": round(float(lengths.std() / lengths.mean()), 2),
        "history_tokens": round(growth),
        "output_tokens": round(float(calls.output[rows][~is_summary].mean())),
    }
    if round(growth) > 0 and bool(resumes.any()):
        found["compact_at"] = round(float(calls.prompt[previous[resumes]].mean()) - growth / 2)
        found["summary_tokens"] = max(0, round(float((span - span[first])[resumes].mean())))
    return found


def gap_inputs(gaps: Floats, tokens_at_stake: Floats, lifetimes: list[float]) -> Inputs:
    """Steps, and lognormal pauses that outlast each TTL as often as the log's do, weighted by the tokens at stake."""
    if not len(gaps):
        return {}
    is_pause = gaps > max(_PAUSE_SECONDS, 3 * float(np.percentile(gaps, 25)))
    step = rounded(float(np.median(gaps[~is_pause])))
    if not is_pause.any():
        return {"call_gap": step}
    share, logs = float(is_pause.mean()), np.log(gaps[is_pause])
    centre, spread = float(np.median(logs)), min(4, float(logs.std()))
    tails = []
    for lifetime in lifetimes:
        beyond = float(tokens_at_stake[gaps >= lifetime].sum() / max(1, tokens_at_stake.sum())) / share
        if 0 < beyond < 1 and step < lifetime:
            tails.append((math.log(lifetime), NormalDist().inv_cdf(beyond)))
    if tails and spread > 0.1:
        (first, first_z), (last, last_z) = tails[0], tails[-1]
        if first_z != last_z:  # two TTLs fix the spread as well as the centre
            spread = min(4, (last - first) / (first_z - last_z))
        centre = first + spread * first_z
    return {
        "call_gap": step,
        "pause_share": rounded(share, 3),
        "pause_median": rounded(math.exp(centre), 3),
        "pause_spread": round(spread, 2),
    }
