"""What the layout search and the compaction search cost in processor time, and how a long prompt follows a slider.

Each search runs at a new volume, as it does after a slider moves, so no hit chance is left from the one before.
"""

import random
import time
from statistics import median

from benchmarks import page
from cachecost.model import Block, estimate, load_catalog
from cachecost.model.analysis.layout.review import review_layout
from cachecost.model.analysis.loop.review import review_loop
from cachecost.ui import sources
from cachecost.ui.workspace import Workspace

RUNS = 15


def blocks(kinds):
    rng = random.Random(1)
    return [
        Block(
            name=f"Block {number}",
            tokens=rng.randint(100, 3000),
            varies=kind,
            values=rng.randint(2, 9),
            every=rng.choice(["1h", "24h"]),
            breakpoint="on" if number in (6, 12, 21) else None,
        )
        for number, kind in enumerate(kinds, 1)
    ]


def milliseconds(work, scenario):
    times = []
    for run in range(RUNS + 1):
        start = time.process_time()
        work(scenario.replace(tasks_per_day=scenario.tasks_per_day * 1.07**run))
        times.append(time.process_time() - start)
    return median(times[1:]) * 1000  # the first warms up


def main(browser=""):
    catalog, chat = load_catalog(), sources.preset("chat-product")
    usual = ["never"] * 3 + ["call"] + ["never"] * 15 + ["tenant", "tenant", "task", "call", "call"]
    mixed = random.Random(1).choices(["never", "never", "never", "values", "tenant", "period", "task", "call"], k=24)
    prompts = {
        "3 blocks": chat,
        "24 blocks, 6 of which change": chat.with_blocks(blocks(usual)),
        "24 blocks of every kind, shuffled": chat.with_blocks(blocks(mixed)),
    }
    print("| Search | Processor time |\n|---|---:|")
    for name, scenario in prompts.items():
        print(
            f"| Layout, {name} | {milliseconds(lambda each: review_layout(each, catalog[each.model]), scenario):.0f} ms |"
        )
    loop = milliseconds(lambda each: review_loop(estimate(each, catalog), None, 3, 1), sources.preset("coding-agent"))
    print(f"| Agent loop, coding agent | {loop:.0f} ms |\n")
    if browser:
        page.CASES |= {
            f"Prompt layout, {name}": (Workspace.of(scenario).link("layout"), "tasks_per_day")
            for name, scenario in prompts.items()
        }
        page.main("Prompt layout, ", rounds=1)
