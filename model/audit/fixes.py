"""What to change, for a whole log or for each of its groups. A fix is named only if it saves money on these calls."""

from enum import IntEnum
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..analysis.margins import TRIVIAL, worth_building_below
from ..catalog.tariffs import Usage
from .causes import Cause
from .log import prompt_tokens
from .prices import SHORT, PriceList
from .replay import Replay, replays
from .sequence import any_in, sum_by


class Remedy(IntEnum):
    RETIME = 0  # another TTL, or pings
    TURN_OFF = 1
    MARK = 2
    PAD = 3
    KEEP_INTACT = 4
    KEEP_MODEL = 5
    STAGGER = 6
    TRIM_IN_BLOCKS = 7


class CacheSetting(NamedTuple):
    ttl: str
    pings: int = 0

    @property
    def name(self) -> str:
        return f"{self.ttl}+keepalive" if self.pings else self.ttl


OFF = CacheSetting("off")


class Fix(NamedTuple):
    remedy: Remedy
    cause: Cause
    saving: float  # if it alone is made
    setting: CacheSetting | None  # that it rests on


_CAUSES = {
    Remedy.TURN_OFF: Cause.FIRST_WRITE,
    Remedy.MARK: Cause.NEVER_MARKED,
    Remedy.PAD: Cause.UNDER_MINIMUM,
    Remedy.KEEP_INTACT: Cause.BROKE_INSIDE_TTL,
    Remedy.KEEP_MODEL: Cause.MODEL_SWITCH,
    Remedy.STAGGER: Cause.CONCURRENT_START,
    Remedy.TRIM_IN_BLOCKS: Cause.BROKE_INSIDE_TTL,
}
_NONE = -1
_FEWEST_CALLS = 5  # in a shorter excerpt, a write that was not read may only be waiting for its reads


class GroupFixes(NamedTuple):
    """`by_group` has the saving of each `Remedy`, 0 where it is not worth naming, and these columns:

    best, best_for_padding   the replay to recommend, which may be the one in force
    avoidable                what the remedies save together. It is not their sum: one changes what another is worth
    saved_by_best            what the best setting saves
    shows_unmarked           the log has the counters to show that a breakpoint is missing
    """

    replays: list[Replay]
    by_group: pd.DataFrame

    def best_setting(self, group: str) -> CacheSetting | None:
        return OFF if self.by_group.at[group, Remedy.TURN_OFF.name] else self._setting("best", group)

    def savings_by_setting(self, group: str) -> dict[CacheSetting, float]:
        """Of the settings that apply to any of the group's calls."""
        figures: list[tuple[str, Any]] = [(replay.ttl, replay.by_group.loc[group]) for replay in self.replays]
        return {
            CacheSetting(ttl, int(own.pings)): round(float(own.retimed + own.marked), 12)
            for ttl, own in figures
            if own.calls
        }

    def of(self, group: str) -> list[Fix]:
        """Largest saving first."""
        own: Any = self.by_group.loc[group]
        fixes = [
            Fix(
                remedy,
                self._cause(remedy, own),
                float(own[remedy.name]),
                self._setting("best_for_padding" if remedy == Remedy.PAD else "best", group),
            )
            for remedy in Remedy
            if own[remedy.name]
        ]
        return sorted(fixes, key=lambda fix: -fix.saving)

    def _setting(self, choice: str, group: str) -> CacheSetting | None:
        if (number := self.by_group[choice][group]) == _NONE:
            return None
        return CacheSetting(self.replays[number].ttl, int(self.replays[number].by_group.pings[group]))

    def _cause(self, remedy: Remedy, own: pd.Series) -> Cause:
        if remedy == Remedy.RETIME:
            return Cause.EXPIRED if own.recovers else Cause.FIRST_WRITE
        return Cause.UNKNOWN if remedy == Remedy.MARK and not own.shows_unmarked else _CAUSES[remedy]


def find_fixes(
    calls: pd.DataFrame, prices: PriceList, group: pd.Series, billed: pd.Series, months: float
) -> GroupFixes:
    """`billed` is each group's whole bill, and `months` the time that the log covers."""
    replayed = replays(calls, prices, group)
    best = _recommended(replayed, billed, months)
    for_padding = _first_close(_by_replay(replayed, "padded", billed.index), billed)

    total = partial(sum_by, group=group)

    def mending(cause: Cause) -> pd.Series:
        return total(calls.lost[calls.is_mendable & ~calls.slides & (calls.cause == cause)])

    def under(choice: pd.Series, figure: str) -> pd.Series:
        """Each group's figure under the replay chosen for it; 0 where there is none."""
        figures = _by_replay(replayed, figure, billed.index).assign(none=0.0).to_numpy(float)
        return pd.Series(figures[np.arange(len(choice)), choice], billed.index)

    can_stop = prices.fact(calls, lambda model: "off" in model.caching_choices) & calls.counts_reads
    is_long_enough = total(calls.caches) >= _FEWEST_CALLS
    savings = pd.DataFrame(
        {
            Remedy.RETIME.name: under(best, "retimed"),
            Remedy.TURN_OFF.name: total((calls.billed - calls.uncached) * can_stop) * is_long_enough,
            Remedy.MARK.name: under(best, "marked"),
            Remedy.PAD.name: under(for_padding, "padded"),
            Remedy.KEEP_INTACT.name: mending(Cause.BROKE_INSIDE_TTL),
            Remedy.KEEP_MODEL.name: total(_saved_on_one_model(calls, prices)),
            Remedy.STAGGER.name: mending(Cause.CONCURRENT_START),
            Remedy.TRIM_IN_BLOCKS.name: total(calls.lost[calls.slides]),
        }
    )
    savings = savings.where(savings.gt(billed * TRIVIAL, axis="index"), 0)
    # Of two ways to stop paying for the same writes, only the better is named.
    savings["TURN_OFF"] *= savings.TURN_OFF >= savings.RETIME
    savings["RETIME"] *= savings.TURN_OFF == 0

    mended = savings.KEEP_INTACT + savings.STAGGER + savings.TRIM_IN_BLOCKS
    retimed = savings.RETIME + under(best, "mended") * ((mended > 0) & (savings.RETIME > 0))
    on_cached_calls = np.maximum(np.maximum(mended, retimed) + savings.KEEP_MODEL, savings.TURN_OFF)
    by_group = savings.assign(
        best=best,
        best_for_padding=for_padding,
        avoidable=on_cached_calls + savings.MARK + savings.PAD,
        saved_by_best=savings.TURN_OFF.where(savings.TURN_OFF > 0, under(best, "retimed") + under(best, "marked")),
        recovers=under(best, "recovers"),
        shows_unmarked=total(calls.cause == Cause.NEVER_MARKED),
    )
    return GroupFixes(replayed, by_group)


def _by_replay(replayed: list[Replay], figure: str, groups: pd.Index) -> pd.DataFrame:
    """A row for each group, and a column for each replay."""
    return pd.DataFrame({number: each.by_group[figure] for number, each in enumerate(replayed)}, groups, dtype=float)


def _recommended(replayed: list[Replay], billed: pd.Series, months: float) -> pd.Series:
    """By the calculator's rule: no change if that is all but as cheap, and pings only if they are worth building."""
    retimed, marked, caching, recovers, pings = (
        _by_replay(replayed, figure, billed.index) for figure in ("retimed", "marked", "caching", "recovers", "pings")
    )
    savings = (retimed + marked).where(caching > 0)
    is_in_force = savings.abs().le(billed * TRIVIAL, axis="index")
    is_shown = (recovers > 0) | (marked > 0) | (caching >= _FEWEST_CALLS)
    better = savings.where(savings.gt(billed * TRIVIAL, axis="index") & is_shown)
    plain, pinged = better.where(pings == 0), better.where(pings > 0)

    unchanged = _first_close(-savings.abs().where(is_in_force & (pings == 0)), billed * 0)
    best_plain = _first_close(plain, billed)
    with_pings, without = billed - pinged.max(axis="columns"), billed - plain.max(axis="columns").fillna(0)
    is_worth_building = with_pings / months <= (without / months).map(worth_building_below)
    return best_plain.mask(best_plain == _NONE, unchanged).mask(is_worth_building, _first_close(pinged, billed))


def _first_close(savings: pd.DataFrame, billed: pd.Series) -> pd.Series:
    """For each group, the first replay that is all but as cheap as the cheapest, if there is any."""
    most = savings.max(axis="columns")
    is_close = savings.ge(most - (billed - most).clip(lower=0) * TRIVIAL, axis="index")
    is_close[_NONE] = True
    return is_close.idxmax(axis="columns").astype(int)


def _saved_on_one_model(calls: pd.DataFrame, prices: PriceList) -> pd.Series:
    """The misses at a switch, as far as staying on the task's first model would not have cost more than they did."""
    is_switch = (calls.cause == Cause.MODEL_SWITCH) & (calls.own_gap < calls.lifetime) & ~calls.is_compacted
    if not is_switch.any():
        return calls.lost[is_switch]
    has_switch = any_in(is_switch, calls.chain)
    calls, is_switch = calls[has_switch], is_switch[has_switch]
    first = calls.groupby("chain")[["tariff", "model_number"]].transform("first")
    regained = calls.missed * is_switch
    read, write = calls.read + regained, (calls.write - regained).clip(lower=0)
    usage = Usage(read, {SHORT: write}, prompt_tokens(calls) - read - write, calls.output)
    saved = (calls.billed - prices.rates(first).cost(usage)) * (is_switch | (calls.model_number != first.model_number))
    lost = calls.lost * is_switch
    share = saved.groupby(calls.chain).transform("sum") / lost.groupby(calls.chain).transform("sum").clip(lower=1e-12)
    kept: pd.Series = lost * share.clip(0, 1)
    return kept
