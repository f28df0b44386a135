"""Simulated calls as a plain CSV log. `python -m tests.sample_log` rewrites the sample that the app ships."""

from datetime import UTC, datetime

from cachecost.model import Scenario, load_catalog
from cachecost.ui.sources import SAMPLE_LOG
from tests.simulator import simulate

_START = datetime(2026, 12, 13, 9, tzinfo=UTC).timestamp()
_SAMPLE = {
    "prefix_tokens": 9000,
    "history_tokens": 700,
    "output_tokens": 250,
    "calls_per_task": 10,
    "tasks_per_day": 30,
    "active_hours": 8,
    "prefixes": 3,
    "call_gap": 8,
    "pause_share": 0.25,
    "pause_median": "5m",
    "pause_spread": 1.1,
    "miss_rate": 0.02,
}


def as_csv(outcome, scenario, tasks=True, hashes=True):
    lines = ["time,model,input_tokens,cache_read,cache_write_5m,cache_write_1h,output_tokens,task,prefix_hash"]
    for call, fresh, read, writes, _ in outcome.calls:
        time = datetime.fromtimestamp(_START + call.time, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        short, long = (writes.get(names[0], writes.get(names[1], 0)) for names in (("5m", "30m"), ("1h", "12h")))
        cells = [
            time,
            scenario.model,
            fresh,
            read,
            short,
            long,
            scenario.output_tokens,
            f"t{call.task}" * tasks,
            f"p{call.values[0]}" * hashes,
        ]
        lines.append(",".join(map(str, cells)))
    return "\n".join(lines) + "\n"


def sample():
    scenario = Scenario(model="claude-opus-5", priced_on="2026-12-14", **_SAMPLE)
    return "# Simulated by tests/sample_log.py. This is not real usage.\n" + as_csv(
        simulate(scenario, load_catalog(), 600), scenario
    )


if __name__ == "__main__":
    SAMPLE_LOG.write_text(sample())
