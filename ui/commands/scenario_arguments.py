"""A SCENARIO on the command line: a file or link, with flags on top."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from ...model import Scenario
from ...model.catalog.files import read_start
from ...model.scenario.yaml_text import read_mapping
from .. import sources
from ..workspace import View, Workspace, normal_keys, query_of, read_flat


def add_scenario(parser: ArgumentParser, *view_inputs: str) -> None:
    parser.add_argument(
        "scenario", nargs="?", metavar="SCENARIO", help="a YAML file or a shared link; flags win over it"
    )
    group = parser.add_argument_group("inputs")
    for field in [*Scenario.fields().values(), *map(View.fields().__getitem__, view_inputs)]:
        flag, explained = field.name.replace("_", "-"), field.input.help.replace("%", "%%")
        if field.type is bool:
            group.add_argument(f"--{flag}", nargs="?", const="true", metavar="true|false", help=explained)
            group.add_argument(f"--no-{flag}", dest=field.name, action="store_const", const="false", help=SUPPRESS)
        else:
            group.add_argument(f"--{flag}", metavar="|".join(field.choices) or "VALUE", help=explained)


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
