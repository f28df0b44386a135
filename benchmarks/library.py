"""`estimate()` beside genai-prices pricing one record, and the commands beside importing pandas."""

import sys
import tempfile
import time
from statistics import median

from genai_prices import Usage, calc_price

from benchmarks.timing import time_commands
from cachecost.model import estimate
from cachecost.ui import sources
from tests.browser import ROOT

_CALLS = 2000


def _microseconds(function, arguments):
    start = time.perf_counter()
    for argument in arguments:
        function(argument)
    return (time.perf_counter() - start) / len(arguments) * 1e6


def in_process():
    catalog, found = sources.catalog(), {}
    cases = {
        name: sources.preset(name)
        for name in ("high-volume-agent", "support-bot", "coding-agent", "job-every-20-minutes")
    }
    cases["pauses inside bursts (timeline)"] = cases["coding-agent"].replace(burst_every="20m")
    for turn in range(5):
        records = [
            Usage(input_tokens=7000 + number, cache_read_tokens=6000, output_tokens=100) for number in range(_CALLS)
        ]
        found.setdefault("genai-prices `calc_price`, one record", []).append(
            _microseconds(lambda usage: calc_price(usage, "claude-opus-5", provider_id="anthropic"), records)
        )
        for name, scenario in cases.items():
            # A new volume each time, so that no remembered hit rate helps.
            count = 30 if "timeline" in name else _CALLS
            fleets = [
                scenario.replace(tasks_per_day=scenario.tasks_per_day + turn + number / count)
                for number in range(count)
            ]
            found.setdefault(f"`estimate()`, {name}", []).append(
                _microseconds(lambda fleet: estimate(fleet, catalog), fleets)
            )
    peer = median(next(iter(found.values())))
    print("| Call | Time | × `calc_price` |\n|---|---:|---:|")
    for name, times in found.items():
        print(f"| {name} | {median(times):,.0f} µs | {median(times) / peer:.2f} |")


def whole_process():
    ours, examples = [sys.executable, ROOT / "cli.py"], ROOT / "examples"
    with tempfile.TemporaryDirectory() as folder:
        request = f"{folder}/request.json"
        with open(request, "w") as file:
            file.write(sources.example_requests()[0])
        commands = {
            '`python -c "import pandas"`': [sys.executable, "-c", "import pandas"],
            "`estimate`, steady": [*ours, "estimate", examples / "support-bot.yaml"],
            "`estimate`, bursts": [*ours, "estimate", examples / "job-every-20-minutes.yaml"],
            "`advise`": [*ours, "advise", examples / "coding-agent.yaml"],
            "`diff`": [*ours, "diff", request, request],
            "`audit`, the sample log": [*ours, "audit", sources.SAMPLE_LOG],
            "`report`, Markdown": [*ours, "report", examples / "support-bot.yaml", "-o", f"{folder}/r.md"],
            "`report`, PNG": [*ours, "report", examples / "support-bot.yaml", "-o", f"{folder}/r.png"],
        }
        found = time_commands(commands, 7)
    peer = next(iter(found.values())).seconds
    print("| Command | Time | × importing pandas |\n|---|---:|---:|")
    for name, timed in found.items():
        print(f"| {name} | {timed.seconds * 1000:,.0f} ms | {timed.seconds / peer:.2f} |")


def main():
    in_process()
    print()
    whole_process()
