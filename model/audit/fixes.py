"""What to change, for a whole log or for each of its groups. A fix is named only if it saves money on these calls."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ..analysis.margins import TRIVIAL, worth_building_below
from ..catalog.tariffs import Usage
from .billing import SHORT
from .causes import Cause, Diagnosis
from .lineage import per_call
from .log import Floats, Indexes, Mask
from .replay import Replay, replays
from .reuse import Reuse
from .rows import Split, in_pieces


class Remedy(IntEnum):
    RETIME = 0  # another TTL, or pings
    TURN_OFF = 1
    MARK = 2
    PAD = 3
    KEEP_INTACT = 4
    KEEP_MODEL = 5
    STAGGER = 6


class Strategy(NamedTuple):
    ttl: str
    pings: int = 0

    @property
    def name(self) -> str:
        return f"{self.ttl}+keepalive" if self.pings else self.ttl


OFF = Strategy("off")


class Fix(NamedTuple):
    remedy: Remedy
    cause: Cause
    saving: float  # if it alone is made
    strategy: Strategy | None  # that it rests on


_CAUSES = {
    Remedy.TURN_OFF: Cause.FIRST_WRITE,
    Remedy.MARK: Cause.NEVER_MARKED,
    Remedy.PAD: Cause.UNDER_MINIMUM,
    Remedy.KEEP_INTACT: Cause.BROKE_INSIDE_TTL,
    Remedy.KEEP_MODEL: Cause.MODEL_SWITCH,
    Remedy.STAGGER: Cause.CONCURRENT_START,
}
_NONE = -1
_FEWEST_CALLS = 5  # in a shorter excerpt, a write that was not read may only be waiting for its reads


class Fixes(NamedTuple):
    """With an entry for each group."""

    replays: list[Replay]
    best: Indexes  # the replay to recommend, which may be the one in force
    best_for_padding: Indexes
    savings: Floats  # a row for each remedy; 0 where it is not worth naming
    avoidable: Floats  # what they save together, which is not their sum: one fix changes what another is worth

    def strategy(self, group: int) -> Strategy | None:
        return OFF if self.savings[Remedy.TURN_OFF, group] else self._strategy(self.best, group)

    def strategies_of(self, group: int) -> dict[Strategy, float]:
        """What each saves, of those that apply to any of its calls."""
        return {_strategy(each, group): each.saving_of(group) for each in self.replays if each.calls[group]}

    def saved_by_best(self) -> Floats:
        on_ttl = _under(self.replays, self.best, "retimed") + _under(self.replays, self.best, "marked")
        return np.where(self.savings[Remedy.TURN_OFF] > 0, self.savings[Remedy.TURN_OFF], on_ttl)

    def of(self, group: int) -> list[Fix]:
        """Largest saving first."""
        found = [
            Fix(
                remedy,
                self._cause(remedy, group),
                saving,
                self._strategy(self.best_for_padding if remedy == Remedy.PAD else self.best, group),
            )
            for remedy, saving in zip(Remedy, self.savings[:, group].tolist(), strict=True)
            if saving
        ]
        return sorted(found, key=lambda fix: -fix.saving)

    def _strategy(self, choice: Indexes, group: int) -> Strategy | None:
        return None if choice[group] == _NONE else _strategy(self.replays[choice[group]], group)

    def _cause(self, remedy: Remedy, group: int) -> Cause:
        if remedy != Remedy.RETIME:
            return _CAUSES[remedy]
        return Cause.EXPIRED if self.replays[self.best[group]].recovers[group] else Cause.FIRST_WRITE


def _strategy(replay: Replay, group: int) -> Strategy:
    return Strategy(replay.ttl, 0 if replay.pings is None else int(replay.pings[group]))


def find_fixes(reuse: Reuse, diagnosis: Diagnosis, split: Split, billed: Floats, months: float) -> Fixes:
    """`billed` is each group's whole bill, and `months` the time that the log covers."""
    calls, replayed = reuse.calls, replays(reuse, diagnosis, split)
    best = _recommended(replayed, billed, months)
    for_padding = _first_close(np.array([each.padded for each in replayed]).reshape(-1, split.size), billed)

    def mending(cause: Cause) -> Floats:
        return split.sum(diagnosis.lost * (diagnosis.is_mendable & (diagnosis.cause == cause)))

    def over_uncached(rows: Indexes) -> Floats:
        some = calls.take(rows)
        return some.billed - some.uncached

    can_stop = per_call(calls, lambda model: "off" in model.caching_choices) > 0
    is_long_enough = split.sum(reuse.caches) >= _FEWEST_CALLS
    by_remedy = {
        Remedy.RETIME: _under(replayed, best, "retimed"),
        Remedy.TURN_OFF: split.sum(in_pieces(over_uncached, np.arange(len(calls.rows))) * can_stop) * is_long_enough,
        Remedy.MARK: _under(replayed, best, "marked"),
        Remedy.PAD: _under(replayed, for_padding, "padded"),
        Remedy.KEEP_INTACT: mending(Cause.BROKE_INSIDE_TTL),
        Remedy.KEEP_MODEL: split.sum(_saved_on_one_model(reuse, diagnosis)),
        Remedy.STAGGER: mending(Cause.CONCURRENT_START),
    }
    savings = np.array([by_remedy[remedy] for remedy in Remedy])
    savings[savings <= billed * TRIVIAL] = 0
    # Of two ways to stop paying for the same writes, only the better is named.
    savings[Remedy.TURN_OFF, savings[Remedy.TURN_OFF] < savings[Remedy.RETIME]] = 0
    savings[Remedy.RETIME, savings[Remedy.TURN_OFF] > 0] = 0

    mended = savings[Remedy.KEEP_INTACT] + savings[Remedy.STAGGER]
    does_both = (mended > 0) & (savings[Remedy.RETIME] > 0)
    retimed = savings[Remedy.RETIME] + np.where(does_both, _under(replayed, best, "mended"), 0)
    cached = np.maximum(np.maximum(mended, retimed) + savings[Remedy.KEEP_MODEL], savings[Remedy.TURN_OFF])
    return Fixes(replayed, best, for_padding, savings, cached + savings[Remedy.MARK] + savings[Remedy.PAD])


def _under(replayed: list[Replay], choice: Indexes, field: str) -> Floats:
    """Each group's figure under the replay chosen for it; 0 where there is none."""
    figures: Floats = np.array([*(getattr(each, field) for each in replayed), np.zeros(len(choice))])
    return figures[choice, np.arange(len(choice))]


def _recommended(replayed: list[Replay], billed: Floats, months: float) -> Indexes:
    """By the calculator's rule: no change if that is all but as cheap, and pings only if they are worth building."""
    offered = [np.where(each.caching > 0, each.retimed + each.marked, -np.inf) for each in replayed]
    savings = np.array(offered).reshape(-1, len(billed))
    is_built = np.array([each.pings is not None for each in replayed], np.bool_)[:, None]
    is_in_force = np.abs(savings) <= billed * TRIVIAL
    is_shown = [each.recovers | (each.marked > 0) | (each.caching >= _FEWEST_CALLS) for each in replayed]
    is_better = (savings > billed * TRIVIAL) & np.array(is_shown, np.bool_).reshape(savings.shape)
    setting = _first_close(np.where(is_better & ~is_built, savings, -np.inf), billed)
    unchanged = _first_close(np.where(is_in_force & ~is_built, -np.abs(savings), -np.inf), billed * 0)
    best = np.where(setting == _NONE, unchanged, setting)
    built = _first_close(np.where(is_better & is_built, savings, -np.inf), billed)
    for group in np.flatnonzero(built != _NONE):
        without = billed[group] - (0 if setting[group] == _NONE else savings[setting[group], group])
        if (billed[group] - savings[built[group], group]) / months <= worth_building_below(without / months):
            best[group] = built[group]
    return best


def _first_close(savings: Floats, billed: Floats) -> Indexes:
    """For each group, the first strategy that is all but as cheap as the cheapest, if there is any."""
    if not len(savings):
        return np.full(len(billed), _NONE)
    most = savings.max(axis=0)
    is_offered = np.isfinite(most)
    most = np.where(is_offered, most, 0)
    return np.where(is_offered, (savings >= most - np.maximum(0, billed - most) * TRIVIAL).argmax(axis=0), _NONE)


def _saved_on_one_model(reuse: Reuse, diagnosis: Diagnosis) -> Floats:
    """The misses at a switch, as far as staying on the task's first model would not have cost more than they did."""
    calls, lineage, columns = reuse.calls, reuse.lineage, reuse.calls.columns
    is_switch: Mask = (diagnosis.cause == Cause.MODEL_SWITCH) & (reuse.own.gap < lineage.lifetime) & ~reuse.is_compacted
    if not is_switch.any():
        return np.zeros(len(is_switch))
    first, rates, regained = lineage.chain.first(), calls.rates, reuse.missed * is_switch
    write = np.maximum(0, columns.write - regained)
    usage = Usage(
        columns.read + regained, {SHORT: write}, columns.prompt - columns.read - regained - write, columns.output
    )
    at_first = rates._replace(
        input=rates.input[first],
        output=rates.output[first],
        read=rates.read[first],
        write={SHORT: rates.write[SHORT][first]},
    )
    chain, lost = lineage.chain.group, diagnosis.lost * is_switch
    saved = np.bincount(
        chain, (calls.billed - at_first.cost(usage)) * (is_switch | (calls.model != calls.model[first]))
    )
    return lost * np.clip(saved / np.maximum(np.bincount(chain, lost), 1e-12), 0, 1)[chain]
