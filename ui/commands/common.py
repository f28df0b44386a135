"""What the subcommands share: reading a scenario, and printing."""

import json
import textwrap
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from model import Scenario
from model.catalog_files import read_start
from model.yaml_text import read_mapping

from .. import sources
from ..summary import Verdict
from ..table import Table, printable
from ..workspace import View, Workspace, normal_keys, query_of, read_flat


def read_workspace(options: Namespace) -> Workspace:
    """From a file or link, with flags on top. The first bad value stops the command."""
    flags = {
        name: value for name in Scenario.fields() | View.fields() if (value := getattr(options, name, None)) is not None
    }
    workspace = _workspace(options.scenario or "", flags)
    baseline = getattr(options, "baseline", None)
    return workspace._replace(baseline=_workspace(baseline, {}).scenario) if baseline else workspace


def _workspace(source: str, flags: dict[str, str]) -> Workspace:
    flat: dict[str, Any] = {}
    if "=" in source and ("?" in source or "&" in source):
        flat = query_of(source)
    elif source:
        flat = read_mapping(read_start(Path(source)), source)
    flat, catalog, stand_in = normal_keys(flat), sources.catalog(), sources.preset()
    workspace, problems = read_flat(flat | flags, catalog, stand_in)
    if problems:
        raise problems[0]
    if workspace.baseline and flags:  # it is stored as differences from the scenario, and flags must not move it
        return workspace._replace(baseline=read_flat(flat, catalog, stand_in)[0].baseline)
    return workspace


def print_json(value: dict[str, Any]) -> None:
    print(json.dumps(_tidy(value), indent=2, default=str))


def _tidy(value: Any) -> Any:
    """Named tuples as objects, and floats without their last digits of rounding noise."""
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: _tidy(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_tidy(item) for item in value]
    return float(f"{value:.13g}") if isinstance(value, float) else value


def print_parts(*parts: Verdict | Table | str | Iterable[tuple[str, str]]) -> None:
    print("\n\n".join(filter(None, map(_text, parts))))


def _text(part: Verdict | Table | str | Iterable[tuple[str, str]]) -> str:
    if isinstance(part, Verdict):
        return f"{printable(part.headline)}\n{_wrapped(part.detail)}".rstrip()
    if isinstance(part, Table):
        return part.text() if part.rows else ""
    if isinstance(part, str):
        return _wrapped(part)
    return "\n".join(_wrapped(f"{name + ':':<9}{text}", " " * 9) for name, text in part)


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(printable(text), 100, subsequent_indent=indent, break_on_hyphens=False)
