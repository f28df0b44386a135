"""Simulated calls as a plain CSV log. `python -m tests.sample_log` rewrites the sample that the app ships."""

from datetime import UTC, datetime

from cachecost.model import Scenario, load_catalog
from cachecost.ui.sources import SAMPLE_LOG
from tests.simulator import simulate

_START = datetime(2026, 12, 13, 9, tzinfo=UTC).timestamp()
_COLUMNS = (
    "time,model,input_tokens,cache_read,cache_write_5m,cache_write_1h,output_tokens,task,prefix_hash,tenant,route"
)
_COMMON = {"model": "claude-opus-5", "priced_on": "2026-12-14", "active_hours": 8, "volatile_tokens": 100}
_ROUTES = {
    "chat": {
        "prefix_tokens": 9000,
        "tenant_tokens": 2000,
        "tenants": 12,
        "history_tokens": 700,
        "output_tokens": 250,
        "calls_per_task": 6,
        "calls_spread": 0.7,
        "tasks_per_day": 30,
        "call_gap": 20,
        "pause_share": 0.25,
        "pause_median": "5m",
        "pause_spread": 1.1,
    },
    "agent": {
        "prefix_tokens": 14_000,
        "history_tokens": 1500,
        "output_tokens": 300,
        "calls_per_task": 15,
        "tasks_per_day": 7,
        "call_gap": 8,
        "miss_rate": 0.15,
    },
    "digest": {
        "prefix_tokens": 20_000,
        "output_tokens": 400,
        "calls_per_task": 1,
        "tasks_per_day": 24,
        "burst_every": "20m",
    },
}


def rows(outcome, scenario, route="", hashes=True):
    for call, fresh, read, writes, _ in outcome.calls:
        time = datetime.fromtimestamp(_START + call.time, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        short, long = (writes.get(names[0], writes.get(names[1], 0)) for names in (("5m", "30m"), ("1h", "12h")))
        tenant = f"t{call.tenant + 1:02}" if scenario.tenants > 1 else ""
        prefix = f"{route}p{call.values[0]}{tenant}" if hashes else ""
        cells = [
            time,
            scenario.model,
            fresh,
            read,
            short,
            long,
            call.output,
            f"{route}{call.task}",
            prefix,
            tenant,
            route,
        ]
        yield ",".join(map(str, cells))


def as_csv(outcome, scenario, hashes=True):
    return "\n".join([_COLUMNS, *rows(outcome, scenario, hashes=hashes), ""])


def sample():
    lines = []
    for route, inputs in _ROUTES.items():
        scenario = Scenario(**_COMMON | inputs)
        lines += rows(simulate(scenario, load_catalog(), calls=1), scenario, route)  # the shortest run is two days
    return "\n".join(["# Simulated by tests/sample_log.py. This is not real usage.", _COLUMNS, *sorted(lines), ""])


if __name__ == "__main__":
    SAMPLE_LOG.write_text(sample())
