"""A SCENARIO on the command line: a file or link, with flags on top."""

from argparse import SUPPRESS, Action, ArgumentParser, Namespace
from typing import Any

from ...model import InputError, Scenario
from ...model.scenario.yaml_text import MOST_BYTES, read_mapping
from .. import sources
from ..workspace import View, Workspace, query_of, read_flat
from .common import read_input


class _Source(Action):
    def __call__(self, parser: ArgumentParser, options: Namespace, value: Any, flag: str | None = None) -> None:
        if options.scenario is not None:
            parser.error(f"{options.scenario!r} is neither true nor false, and {value!r} is the scenario")
        options.scenario = value


class _Switch(Action):
    """A flag that may be followed by true or false. Any other word after it is the SCENARIO."""

    def __call__(self, parser: ArgumentParser, options: Namespace, value: Any, flag: str | None = None) -> None:
        try:
            Scenario.fields()[self.dest].clean(value)
        except InputError:
            if options.scenario is None:
                options.scenario, value = value, self.const
        setattr(options, self.dest, value)


def add_scenario(parser: ArgumentParser, *view_inputs: str) -> None:
    parser.set_defaults(scenario=None)
    parser.add_argument(
        "scenario",
        nargs="?",
        action=_Source,
        default=SUPPRESS,
        metavar="SCENARIO",
        help="a YAML file, a shared link, or - for standard input; flags win over it",
    )
    group = parser.add_argument_group("inputs")
    for field in [*Scenario.fields().values(), *map(View.fields().__getitem__, view_inputs)]:
        flag, explained = field.name.replace("_", "-"), field.input.help.replace("%", "%%")
        if field.type is bool:
            group.add_argument(
                f"--{flag}", action=_Switch, nargs="?", const="true", metavar="true|false", help=explained
            )
            group.add_argument(f"--no-{flag}", dest=field.name, action="store_const", const="false", help=SUPPRESS)
        else:
            group.add_argument(f"--{flag}", metavar="|".join(field.choices) or "VALUE", help=explained)


def read_workspace(options: Namespace) -> Workspace:
    """From a file or link, with flags on top. The first bad value stops the command."""
    flags = {
        name: value for name in Scenario.fields() | View.fields() if (value := getattr(options, name, None)) is not None
    }
    workspace = _workspace(options, options.scenario or "", flags)
    baseline = getattr(options, "baseline", None)
    return workspace._replace(baseline=_workspace(options, baseline, {}).workloads) if baseline else workspace


def _workspace(options: Namespace, source: str, flags: dict[str, str]) -> Workspace:
    flat: dict[str, Any] = {}
    if "=" in source and ("?" in source or "&" in source):
        flat = query_of(source)
    elif source:
        name, data = read_input(options, source, MOST_BYTES)
        flat = read_mapping(data, name)
    workspace, problems = read_flat(flat, sources.catalog(), sources.preset(), flags)
    if problems:
        raise problems[0]
    return workspace
