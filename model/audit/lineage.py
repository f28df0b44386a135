"""Which earlier call each call follows, and how long the entry that it left could live.

A call follows the one before it in its *chain*: its task, else its prefix hash, else its family. A chain's first call
follows the one before it in its *family*: the calls on one model with one prefix hash, and of one tenant where tenants
have text of their own. Calls that cached nothing left nothing to read, so they form chains and families apart.
"""

import pandas as pd

from .prices import LONG, SHORT, PriceList, logged_ttls
from .sequence import NO_ROW, any_in, at, gaps, group_numbers, latest, row_numbers, spread_over

RACE_SECONDS = 2.0  # the wait for a first token, where the log does not give it
_FEWEST_REWRITES, _FEWEST_LATE_HITS = 4, 3
_SAME_LENGTH, _SAME_LENGTH_IN_TOKENS = 0.005, 5  # a date or a name in a prompt changes its length by a few tokens


def with_lineage(calls: pd.DataFrame, prices: PriceList) -> pd.DataFrame:
    in_task, has_hash = calls.task != "", calls.prefix != ""
    family = group_numbers(calls.model_number, calls.prefix, calls.caches)
    task_or_hash = group_numbers(calls.task.cat.codes.where(in_task, -1 - calls.prefix.cat.codes), calls.caches)
    chain = task_or_hash.where(in_task | has_hash, -1 - family)
    opens_task = ~(chain.duplicated() & in_task)

    is_long = _is_on_long_ttl(calls, chain, family)
    short = prices.fact(calls, lambda model: logged_ttls(model)[SHORT].lifetime)
    long = prices.fact(calls, lambda model: logged_ttls(model).get(LONG, logged_ttls(model)[SHORT]).lifetime)
    is_long |= _outlives_short_ttl(calls, family, short, long)
    own_lifetime = long.where(is_long, short)

    is_of_tenant = _tenants_have_own_text(calls, family, opens_task & calls.caches, own_lifetime)
    rewrite = _rewrites(calls, opens_task & ~has_hash, own_lifetime)
    has_own_text = is_of_tenant | (rewrite > 0)
    if has_own_text.any():
        family = group_numbers(family, calls.tenant.cat.codes.where(is_of_tenant, -1), rewrite)
        chain = task_or_hash.where(in_task, -1 - family)

    previous = _previous_row(chain)
    follows = previous != NO_ROW
    before = previous.where(follows, _previous_row(family))
    may_be_mixed = at(pd.Series(calls.task.cat.categories.str.startswith("?")), calls.task.cat.codes)
    return calls.assign(
        chain=chain,
        family=family,
        follows=follows,  # it is not the first of its chain
        before=before,  # the row of the call that it follows
        in_task=in_task,
        opens_task=opens_task,
        has_hash=has_hash,
        has_own_text=has_own_text,  # its family is one tenant's, or one prompt's
        is_same_text=has_hash | (rewrite > 0) | (~opens_task & ~may_be_mixed),  # as the call before, the log shows
        is_long=is_long,  # the model's longer TTL is in force
        lifetime=at(own_lifetime, before).where(before != NO_ROW, own_lifetime),  # of the entry that it would read
    )


def _previous_row(group: pd.Series) -> pd.Series:
    return row_numbers(group).groupby(group, sort=False).shift(fill_value=NO_ROW)


def _is_on_long_ttl(calls: pd.DataFrame, chain: pd.Series, family: pd.Series) -> pd.Series:
    """A call that writes nothing is on the TTL of the last write in its chain or family, else its model's usual one."""
    model, writes = calls.model_number, calls.write > 0
    is_long = writes & (calls.write_long == calls.write)
    if not is_long.any():
        return is_long
    usual = is_long.where(writes).astype(float).groupby(model).transform("mean") > 0.5
    in_chain = latest(writes, chain)
    source = in_chain.where(at(writes, in_chain) & (at(model, in_chain) == model), latest(writes, family))
    return at(is_long, source).where(at(writes, source), usual)


def _outlives_short_ttl(calls: pd.DataFrame, family: pd.Series, short: pd.Series, long: pd.Series) -> pd.Series:
    """Where writes name no TTL, it is the longer one if most calls hit after a gap that only that one bridges."""
    is_open = any_in(~calls.names_ttl & (calls.write > 0), family)
    if not is_open.any():
        return is_open
    gap = gaps(calls.time, family)
    hits = (calls.read > 0)[is_open & (gap >= short) & (gap < long)].groupby(family).agg(["sum", "mean"])
    return family.isin(hits.index[(hits["sum"] >= _FEWEST_LATE_HITS) & (hits["mean"] > 0.5)])


def _tenants_have_own_text(calls: pd.DataFrame, family: pd.Series, opens: pd.Series, lifetime: pd.Series) -> pd.Series:
    """They do on a model where tasks read more after their own tenant's calls than after other tenants' alone."""
    has_tenant = calls.tenant != ""
    if not has_tenant.any():
        return has_tenant
    is_warm = opens & has_tenant & (gaps(calls.time, family) < lifetime)
    follows_own = gaps(calls.time, family, calls.tenant) < lifetime
    after_own, after_others = (
        calls.read[is_warm & side].groupby(calls.model_number[is_warm & side]).median()
        for side in (follows_own, ~follows_own)
    )
    gain = after_own - after_others
    return has_tenant & calls.model_number.isin(gain.index[gain > 0])


def _rewrites(calls: pd.DataFrame, is_unnamed: pd.Series, lifetime: pd.Series) -> pd.Series:
    """Numbers the prompts that are written again and again at about one length while alive, and never read. 0 for others.

    Without a task or a hash, this is the only sign of a prefix that changes on every call.
    """
    length = calls.read + calls.write
    is_unread = is_unnamed & (calls.write > 0)
    if not is_unread.any():
        return is_unread.astype("int32")
    is_unread &= ~length.isin(calls.read.unique())
    sender = group_numbers(*(calls[column][is_unread] for column in ("model_number", "tenant", "read")))
    written = calls.write[is_unread]  # without a tenant, near lengths may be one size of chunk from many documents
    leeway = (written * _SAME_LENGTH).where(calls.tenant != "", _SAME_LENGTH_IN_TOKENS)
    prompt = group_numbers(sender, _near_lengths(written, sender, leeway)) + 1
    is_again = gaps(calls.time[is_unread], prompt).between(RACE_SECONDS, lifetime[is_unread], inclusive="left")
    repeats = is_again.groupby(prompt)
    is_habit = (repeats.transform("sum") >= _FEWEST_REWRITES) & (repeats.transform("mean") > 0.5)
    return spread_over(is_unread, prompt * is_habit)


def _near_lengths(length: pd.Series, sender: pd.Series, leeway: pd.Series) -> pd.Series:
    """One value for those of a sender's lengths that lie close together and apart from the rest."""
    rising = length.sort_values()
    leeway = leeway[rising.index]
    is_apart = rising.groupby(sender).diff() > leeway
    cluster = rising.groupby([sender, is_apart.groupby(sender).cumsum()])
    least = cluster.transform("min")
    return least.where(cluster.transform("max") <= least + 2 * leeway, rising)[length.index]
