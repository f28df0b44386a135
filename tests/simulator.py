"""The test oracle: sends every call, one at a time, through a toy provider cache.

It shares no arithmetic with `model/`. It reads only a scenario's inputs and the catalog's facts.
"""

import math
import random
from collections import defaultdict
from itertools import count, groupby
from typing import NamedTuple

DAY = 86_400
PING_TOKENS = 10


class Sent(NamedTuple):
    time: float
    group: int
    task: int
    index: int
    values: tuple  # this task's value for each block
    is_ping: bool = False


class Billed(NamedTuple):
    call: Sent
    fresh: int
    read: int
    writes: dict
    dollars: float


class Outcome(NamedTuple):
    per_day: float
    hit_rate: float
    calls: list


def block(tokens, ttl=None, *, values=1, every=None, per=None):
    return {"tokens": tokens, "ttl": ttl, "values": values, "every": every, "per": per}


def simulate(scenario, catalog, calls=20_000, seed=0, blocks=None, tail=None):
    """`blocks` stand before the history and `tail` tokens after it; by default, the scenario's own prompt."""
    rng, model = random.Random(seed), catalog[scenario.model]
    ttl = scenario.ttl or next(iter(model.ttls))
    moving = scenario.history_ttl or ttl
    if (
        not (scenario.cache_history and scenario.history_tokens and scenario.calls_per_task > 1)
        or model.ttls[ttl].stored
    ):
        moving = None
    if blocks is None:
        blocks = [block(scenario.prefix_tokens + scenario.padding_tokens, ttl, values=scenario.prefixes)]
        tail = scenario.volatile_tokens
        if scenario.caching == "off":
            blocks[0]["ttl"] = moving = None
        elif scenario.caching == "default" and tail:
            blocks[0]["ttl"], moving = None, ttl
            blocks, tail = [*blocks, block(tail, ttl, per="call")], 0

    days = max(2, math.ceil(calls / (scenario.tasks_per_day * scenario.calls_per_task)))
    margin = 1 + int(
        scenario.calls_per_task * (scenario.call_gap + 4 * scenario.pause_share * scenario.pause_median) / DAY
    )
    sent, measured = [], set()
    tasks = count()
    for group, start in enumerate(_group_starts(scenario, days + 2 * margin, rng)):
        values = tuple(rng.randrange(part["values"]) for part in blocks)
        for _ in range(scenario.fan_out):
            task, time = next(tasks), start
            if margin * DAY <= start < (margin + days) * DAY:
                measured.add(task)
            for index in range(scenario.calls_per_task):
                sent.append(Sent(round(time, 5), group, task, index, values))
                paused = rng.random() < scenario.pause_share
                time += (
                    scenario.pause_median * math.exp(rng.gauss(0, scenario.pause_spread))
                    if paused
                    else scenario.call_gap
                )
    sent.sort()
    if scenario.keepalive_pings:
        sent = sorted(
            sent + _pings(sent, scenario.keepalive_pings, model.ttls[moving or ttl].lifetime - 30, bool(moving))
        )

    provider = Provider(scenario, model, blocks, tail, moving, rng)
    bills = []
    for _, together in groupby(sent, key=lambda call: (call.time, call.group, call.index)):
        bills += provider.serve(list(together))
    bills = [bill for bill in bills if bill.call.task in measured]
    real = [bill for bill in bills if not bill.call.is_ping]
    per_task = sum(bill.dollars for bill in bills) / len(measured)
    return Outcome(per_task * scenario.tasks_per_day, sum(bill.read > 0 for bill in real) / len(real), real)


def _group_starts(scenario, days, rng):
    window, groups = scenario.active_hours * 3600, scenario.tasks_per_day / scenario.fan_out
    for day in range(days):
        if not scenario.burst_every:
            time = rng.expovariate(groups / window)
            while time < window:
                yield day * DAY + time
                time += rng.expovariate(groups / window)
            continue
        bursts, whole = math.ceil(window / scenario.burst_every), max(1, round(groups))
        sizes = defaultdict(int)
        for number in range(whole):
            sizes[number * bursts // whole] += 1
        for burst, size in sizes.items():
            for place in range(size):
                yield day * DAY + burst * scenario.burst_every + place * scenario.burst_length / size


def _pings(sent, cap, interval, per_task):
    timers, pings = defaultdict(list), []
    for call in sent:
        timers[call.task if per_task else call.values].append(call)
    for calls in timers.values():
        for call, following in zip(calls, [*calls[1:], None], strict=True):
            for ping in range(1, cap + 1):
                time = call.time + ping * interval
                if following and following.time < time:
                    break
                pings.append(call._replace(time=time, is_ping=True))
    return pings


class Provider:
    def __init__(self, scenario, model, blocks, tail, moving, rng):
        self.scenario, self.model, self.blocks, self.tail, self.moving, self.rng = (
            scenario,
            model,
            blocks,
            tail,
            moving,
            rng,
        )
        self.prices = [prices for prices in model.usd_per_mtok if prices.start <= scenario.priced_on][-1]
        self.ttl = model.ttls[scenario.ttl or next(iter(model.ttls))]
        self.miss_rate = self.ttl.miss_rate if scenario.miss_rate is None else scenario.miss_rate
        self.expires = {}

    def serve(self, together):
        """Calls sent at one instant all look before any of them writes."""
        bills, renewals = [], []
        for call in together:
            bill = self.bill(call, renewals)
            if bill:
                bills.append(bill)
            # A stored object is created once for all of them, and a staggered group waits for its first call.
            if self.ttl.stored or (self.scenario.stagger and call.index == 0):
                self.commit(renewals)
        self.commit(renewals)
        return bills

    def commit(self, renewals):
        for key, until in renewals:
            self.expires[key] = max(until, self.expires.get(key, 0))

    def entries(self, call):
        """(key, tokens, ttl, whether this call writes it) for each entry that the call could read, shortest first."""
        key, tokens, found = (), 0, []
        for part, value in zip(self.blocks, call.values, strict=True):
            if part["every"]:
                value = call.time // part["every"]
            elif part["per"]:
                value = call.task if part["per"] == "task" else (call.task, call.index)
            key, tokens = (*key, value), tokens + part["tokens"]
            if part["ttl"]:
                found.append((key, tokens, part["ttl"], True))
        growth = self.scenario.history_tokens
        if self.moving:
            for index in range(max(0, call.index - 1 + call.is_ping), call.index + 1):
                found.append(((*key, call.task, index), tokens + index * growth, self.moving, index == call.index))
        model, prompt = self.model, tokens + call.index * growth + self.tail
        minimum = max(1, model.min_tokens if self.scenario.min_tokens is None else self.scenario.min_tokens)
        stepped = [(key, size - size % model.step_tokens, *rest) for key, size, *rest in found]
        return prompt, [
            (key, min(size, model.max_cached_tokens or size), *rest) for key, size, *rest in stepped if size >= minimum
        ]

    def bill(self, call, renewals):
        prompt, entries = self.entries(call)
        if call.is_ping and not entries:
            return None
        read = 0
        if self.rng.random() >= self.miss_rate:
            read = max((size for key, size, *_ in entries if self.expires.get(key, 0) > call.time + 1e-6), default=0)
        hit, read = read, max(0, min(read, prompt - self.model.fresh_tail_tokens))
        writes, done = defaultdict(int), read
        for key, size, name, is_marked in entries:
            if not is_marked:
                continue
            ttl = self.model.ttls[name]
            lifetime = self.scenario.lifetime or ttl.lifetime
            is_new = size > hit or key not in self.expires
            renewals.append((key, call.time + (lifetime if ttl.renews or is_new else ttl.linger)))
            if size > done:
                writes[name] += size - done
                done = size
        fresh = PING_TOKENS if call.is_ping else prompt - done

        prices = self.prices
        if prices.long_context and prompt > prices.long_context.above_tokens:
            prices = prices.long_context
        read_price = prices.read_by_ttl.get(self.ttl.name, prices.read)
        dollars = (
            fresh * prices.input
            + read * read_price
            + (0 if call.is_ping else self.scenario.output_tokens * prices.output)
        )
        for name, tokens in writes.items():
            dollars += tokens * prices.write.get(name, prices.input)
            if self.ttl.stored:
                dollars += tokens * (
                    read_price + self.prices.storage_per_hour * (self.scenario.lifetime or self.ttl.lifetime) / 3600
                )
        return Billed(call, fresh, read, dict(writes), dollars / 1e6)
