"""Where scenarios and prices come from: the presets, and the user's own catalog files."""

import json
import os
from datetime import date
from functools import cache, lru_cache
from pathlib import Path

from ..model import Catalog, Product, Scenario, estimate_product
from ..model.catalog.files import default_catalog, read_start
from ..model.scenario.blocks import MOST_BLOCKS, Block, Layout
from ..model.scenario.yaml_text import read_mapping
from .workspace import View, Workspace, query_of, read_flat

ROOT = Path(__file__).parent.parent
LOCAL_ADDRESS = os.environ.get("CACHECOST_ADDRESS") or "http://localhost:8501/"  # of the links that commands print
SAMPLE_LOG = ROOT / "examples" / "simulated-usage.csv"
PRESETS = {
    "plain": "The plain calculator",
    "chat-product": "Chat product with many tenants",
    "coding-agent": "Coding agent",
    "document-chat": "Chat with a document",
    "retrieval": "Retrieval from many documents",
    "sliding-window": "Sliding window of history",
    "two-hosts": "Router with two hosts",
    "sub-agents": "Orchestrator with sub-agents",
    "eval-suite": "Eval suite on each push",
    "nightly-batch": "Nightly batch",
    "whole-product": "Three workloads, with ranges",
    "support-bot": "Support bot",
    "high-volume-agent": "High-volume agent",
    "job-every-20-minutes": "Job every 20 minutes",
    "too-short-to-cache": "Prompt too short to cache",
}
LAYOUTS = {
    "timestamp-first": "Timestamp first",
    "per-user-name": "Per-user name",
    "per-user-tool-list": "Per-user tool list",
    "retrieved-passage-on-top": "Retrieved passage on top",
    "four-block-support-bot": "Four-block support bot",
}


@cache
def _example(name: str) -> dict[str, str]:
    return read_mapping((ROOT / "examples" / f"{name}.yaml").read_bytes(), name)


def preset(name: str = "chat-product") -> Scenario:
    """An example with one workload. The default one stands in for what a link lacks."""
    return _preset_on(name, date.today())


@lru_cache(maxsize=32)
def _preset_on(name: str, day: date) -> Scenario:
    return Scenario(**{"priced_on": day} | _example(name))  # type: ignore[arg-type]  # inputs may be given as text


def example(name: str) -> Workspace:
    return read_flat(_example(name), catalog(), preset())[0]


def first_screen() -> Workspace:
    """What an empty link opens."""
    return Workspace.of(preset("plain"), View(period="day"))


def layout_preset(name: str, scenario: Scenario) -> Layout:
    """The first is made from the scenario's own prompt."""
    if name == "timestamp-first":
        return (Block(name="Timestamp", tokens=20, varies="call"), *scenario.prompt[: MOST_BLOCKS - 1])
    return read_flat(_example(f"layouts/{name}"), catalog(), scenario)[0].scenario.prompt


def example_requests() -> list[str]:
    rules = [
        f"Rule {number}: in zone {number}, a ride costs {number + 1} dollars after 30 free minutes."
        for number in range(1, 241)
    ]
    return [
        json.dumps(
            {
                "model": "claude-sonnet-5",
                "messages": [{"role": "user", "content": question}],
                "system": [
                    {
                        "type": "text",
                        "text": f"You support a bike-share scheme. It is now 2027-01-02T{time}Z. Be brief.",
                    },
                    {"type": "text", "text": "\n".join(rules), "cache_control": {"type": "ephemeral"}},
                ],
            },
            indent=1,
        )
        for time, question in (("09:14:05", "What does zone 3 cost?"), ("09:14:41", "Can I park in zone 7?"))
    ]


_fixed_catalog: Catalog | None = None


def fix_catalog(fixed: Catalog) -> None:
    """For the standalone file, which holds its catalog ready-made."""
    global _fixed_catalog
    _fixed_catalog = fixed


def catalog() -> Catalog:
    return _fixed_catalog or default_catalog()


def is_link(source: str) -> bool:
    return "=" in source and ("?" in source or "&" in source)


def load(link_or_path: str | os.PathLike[str], prices: Catalog | None = None) -> Scenario | Product:
    if isinstance(link_or_path, str) and is_link(link_or_path):
        keys = query_of(link_or_path)
    else:
        keys = read_mapping(read_start(Path(link_or_path).expanduser()), os.fspath(link_or_path))
    prices = prices or catalog()
    workspace, problems = read_flat(keys, prices, preset())
    if problems:
        raise problems[0]
    return workspace.scenario if len(workspace.workloads) == 1 else estimate_product(workspace.workloads, prices)
