"""Where scenarios and prices come from: the presets, and the user's own catalog files."""

import os
from functools import cache, lru_cache
from pathlib import Path

from model import Catalog, Scenario, load_catalog
from model.yaml_text import read_mapping

ROOT = Path(__file__).parent.parent
CATALOG_VARIABLE = "CACHECOST_CATALOG"
PRESETS = {
    "support-bot": "Support bot",
    "high-volume-agent": "High-volume agent",
    "job-every-20-minutes": "Job every 20 minutes",
    "per-tenant-prompts": "Per-tenant prompts",
    "coding-agent": "Coding agent",
    "too-short-to-cache": "Prompt too short to cache",
}


@cache
def _example(name: str) -> dict[str, str]:
    return read_mapping((ROOT / "examples" / f"{name}.yaml").read_bytes(), name)


def preset(name: str = "support-bot") -> Scenario:
    return Scenario(**_example(name))  # type: ignore[arg-type]  # inputs may be given as text


def catalog() -> Catalog:
    """Read again whenever one of the user's files changes."""
    paths = [Path(path) for path in os.environ.get(CATALOG_VARIABLE, "").split(os.pathsep) if path]
    return _catalog(tuple((path, path.stat().st_mtime_ns if path.exists() else 0) for path in paths))


@lru_cache(maxsize=1)
def _catalog(files: tuple[tuple[Path, int], ...]) -> Catalog:
    return load_catalog(*(path for path, _ in files))
