"""Seeded scenarios for comparing the formulas with the simulator."""

import math
import random

from cachecost.model import Scenario, estimate
from tests.simulator import simulate

MODELS = [
    "claude-opus-5",
    "claude-sonnet-5",
    "claude-haiku-4-5",
    "claude-haiku-5-5",
    "claude-fable-5-2",
    "claude-opus-5-5",
    "gpt-6.2-sol",
    "gpt-5.5",
    "gemini-4-neon",
    "kimi-k3",
    "qwen3.7-max",
    "amazon.nova-pro-v1:0",
]


def log_uniform(rng, low, high):
    return round(math.exp(rng.uniform(math.log(low), math.log(high))))


def sometimes(rng, chance, value, otherwise):
    return value if rng.random() < chance else otherwise


def random_scenario(rng, catalog, **fixed):
    model = fixed.get("model") or rng.choice(MODELS)
    calls = sometimes(rng, 0.8, log_uniform(rng, 2, 50), 1)
    fan_out = sometimes(rng, 0.15, rng.randint(2, 10), 1)
    burst_every = sometimes(rng, 0.35, rng.choice([120, 300, 600, 1200, 1800, 3600, 7200]), 0)
    inputs = {
        "model": model,
        "priced_on": "2027-01-02",
        "ttl": rng.choice([name for name, ttl in catalog[model].ttls.items() if ttl.renews]),
        "prefix_tokens": log_uniform(rng, 800, 60_000),
        "volatile_tokens": sometimes(rng, 0.5, log_uniform(rng, 10, 2000), 0),
        "output_tokens": sometimes(rng, 0.4, log_uniform(rng, 10, 800), 0),
        "history_tokens": sometimes(rng, 0.5, log_uniform(rng, 50, 2500), 0),
        "cache_history": rng.random() < 0.8,
        "calls_per_task": calls,
        "tasks_per_day": fan_out * log_uniform(rng, 2, max(3, 8000 / calls / fan_out)),
        "active_hours": rng.choice([24, 24, 16, 10, 8, 4]),
        "prefixes": sometimes(rng, 0.5, log_uniform(rng, 2, 1000), 1),
        "call_gap": log_uniform(rng, 2, 600),
        "pause_share": sometimes(rng, 0.5, rng.choice([0.02, 0.1, 0.3, 1]), 0),
        "pause_median": log_uniform(rng, 30, 900),
        "pause_spread": round(rng.uniform(0.3, 2.1), 1),
        "burst_every": burst_every,
        "burst_length": sometimes(rng, 0.5, round(rng.random() * burst_every), 0),
        "fan_out": fan_out,
        "miss_rate": sometimes(rng, 0.2, rng.choice([0.01, 0.05, 0.2]), None),
    }
    return Scenario(**inputs | fixed)


def error_against_simulator(predicted, scenario, catalog, **prompt):
    """The relative error. A short run is noisy, so one that is off by 1% or more gives way to a longer one."""
    for seed, calls in enumerate((6_000, 50_000, 400_000)):
        error = predicted / simulate(scenario, catalog, calls, seed, **prompt).per_day - 1
        if abs(error) < 0.01 + 0.005 * (seed > 0):
            break
    return error


def _history(rng):
    return {
        "history_tokens": log_uniform(rng, 50, 2500),
        "cache_history": True,
        "calls_per_task": rng.randint(2, 30),
        "tasks_per_day": log_uniform(rng, 10, 300),
        "fan_out": 1,
    }


FAMILIES = {
    "any TTL": lambda rng: {},
    "keep-alive": lambda rng: {"model": rng.choice(MODELS[:7]), "keepalive_pings": rng.choice([1, 3, 8, 20])},
    "mixed TTLs": lambda rng: {"model": rng.choice(MODELS[:6]), "ttl": "1h", "history_ttl": "5m"} | _history(rng),
    "12h fixed expiry": lambda rng: {"model": "gpt-6.2-sol", "ttl": "12h"},
    "explicit cache": lambda rng: {
        "model": rng.choice(["gemini-3.8-flash", "gemini-3.1-pro-preview"]),
        "ttl": "explicit",
        "lifetime": rng.choice(["5m", "1h", "4h"]),
        "miss_rate": None,
    },
    "one call first": lambda rng: {
        "model": rng.choice(MODELS[:7]),
        "stagger": True,
        "fan_out": 6,
        "tasks_per_day": 6 * log_uniform(rng, 2, 60),
    },
}


def seeded_error(family, seed, catalog):
    rng = random.Random(f"{family} {seed}")
    scenario = random_scenario(rng, catalog, **FAMILIES[family](rng))
    return error_against_simulator(estimate(scenario, catalog).per_day.cached, scenario, catalog)
