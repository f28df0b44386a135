"""All that a link or scenario file holds, and its one flat encoding."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple, TypeVar
from urllib.parse import parse_qsl, urlencode

import yaml

from ..model import Catalog, InputError, Scenario
from ..model.analysis.break_even import Axis
from ..model.cache.plan import make_plan
from ..model.estimate import Period
from ..model.scenario.blocks import MOST_BLOCKS, Block, Layout
from ..model.scenario.inputs import Input, Inputs, quoted, suggestion
from ..model.scenario.scenario import MOST_TOKENS
from ..model.scenario.units import COUNT, TOKENS

VERSION = "1"
MOST_KEYS = 400
_BLOCK_KEY = re.compile(r"block(\d{1,4})")
_BASELINE = "before"

Parsed = TypeVar("Parsed", bound=Inputs)


class View(Inputs, frozen=True, kw_only=True):
    """The pages' own inputs. They choose what is shown, and never change the bill."""

    title: Annotated[str, Input("Title", "Shown above the comparison and on exports.")] = ""
    period: Annotated[Period, Input("Period", "The span that bills are shown for.")] = "month"
    axis: Annotated[Axis, Input("Break-even by", "The input along the break-even chart.")] = "hit_rate"
    compact_tokens: Annotated[
        int | None,
        Input(
            "History to compact",
            "The length of the history when it is summarised. Unset, that of the task's middle call.",
            TOKENS,
            1,
            MOST_TOKENS,
        ),
    ] = None
    summary_tokens: Annotated[
        int, Input("Summary", "The length of the summary that replaces the history.", TOKENS, 0, MOST_TOKENS)
    ] = 5000
    blocks_per_turn: Annotated[
        int,
        Input(
            "Blocks per turn",
            "Content blocks added between two calls, tool calls and their results included.",
            COUNT,
            1,
            1000,
        ),
    ] = 3
    tool_calls_per_turn: Annotated[
        int,
        Input(
            "Of which parallel tool calls", "Each takes two of those blocks: the call and its result.", COUNT, 0, 500
        ),
    ] = 1
    reported_tokens: Annotated[
        int | None,
        Input(
            "Reported prompt size",
            "The provider's count for the whole second request, cached tokens included. Estimates are scaled to it.",
            TOKENS,
            1,
            MOST_TOKENS,
        ),
    ] = None
    providers: Annotated[
        str, Input("Providers", "The providers on the Models page, separated by commas. Unset, all.")
    ] = ""


class Workspace(NamedTuple):
    scenario: Scenario
    view: View = View()
    layout: Layout = ()
    baseline: Scenario | None = None

    def flat(self) -> dict[str, str]:
        now = self.scenario.as_text()
        flat = {"version": VERSION} | now | self.view.as_text()
        for number, block in enumerate(self.layout, 1):
            flat |= {f"block{number}.{name}": text for name, text in block.as_text().items()}
        if self.baseline:  # its model marks it as present; of the rest, only what differs is written
            for name, field in Scenario.fields().items():
                value = getattr(self.baseline, name)
                if name == "model" or value != getattr(self.scenario, name):
                    flat[f"{_BASELINE}.{name}"] = field.write(value)
        return flat

    def link(self, address: str) -> str:
        return f"{address}?{urlencode(self.flat())}"

    def as_yaml(self) -> str:
        return yaml.dump(self.flat(), Dumper=_PlainDumper, sort_keys=False, width=10_000)


class _PlainDumper(yaml.SafeDumper):
    """Writes 6000, not '6000': every value is read back as text anyway."""

    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012


def query_of(link: str) -> dict[str, str]:
    return dict(parse_qsl(link.strip().split("?", 1)[-1].partition("#")[0], keep_blank_values=True))


def normal_keys(flat: Mapping[str, Any]) -> dict[str, Any]:
    return {re.sub(r"[\s-]+", "_", key.strip().lower()): value for key, value in flat.items()}


def read_flat(flat: Mapping[str, Any], catalog: Catalog, stand_in: Scenario) -> tuple[Workspace, list[InputError]]:
    """Keeps every good value and names each bad one. `stand_in` supplies required inputs that are bad or missing."""
    problems: list[InputError] = []
    if len(flat) > MOST_KEYS:
        return Workspace(stand_in), [InputError("scenario", f"has more than {MOST_KEYS} keys.")]
    groups: dict[str, dict[str, Any]] = {"": {}}
    for key, value in normal_keys(flat).items():
        group, _, name = key.rpartition(".")
        if group in ("", _BASELINE) or _BLOCK_KEY.fullmatch(group):
            groups.setdefault(group, {})[name] = value
        else:
            problems.append(InputError(key[:60], "there is no such input."))
    top = groups.pop("")
    if (version := top.pop("version", VERSION)) != VERSION:
        problems.append(
            InputError("version", f"{quoted(version)} is not known to this release, which reads {VERSION}.")
        )

    view = _salvage(View, {name: top.pop(name) for name in View.fields() if name in top}, "", View(), problems)
    scenario = _runnable(_salvage(Scenario, top, "", stand_in, problems), "", catalog, problems)
    baseline = None
    if before := groups.pop(_BASELINE, None):
        baseline = _salvage(Scenario, scenario.as_text() | before, f"{_BASELINE}.", scenario, problems)
        baseline = _runnable(baseline, f"{_BASELINE}.", catalog, problems)
    numbered = sorted(groups, key=lambda group: int(group.removeprefix("block")))
    if len(numbered) > MOST_BLOCKS:
        problems.append(InputError(numbered[MOST_BLOCKS], f"a layout has at most {MOST_BLOCKS} blocks."))
    layout = tuple(
        _salvage(Block, groups[group], f"{group}.", Block(tokens=0), problems) for group in numbered[:MOST_BLOCKS]
    )
    return Workspace(scenario, view, layout, baseline), problems


def _salvage(
    kind: type[Parsed], given: Mapping[str, Any], prefix: str, stand_in: Parsed, problems: list[InputError]
) -> Parsed:
    fields = kind.fields()
    good = {name: getattr(stand_in, name) for name, field in fields.items() if field.required}
    for name, value in given.items():
        if name not in fields:
            problems.append(InputError(prefix + name[:60], "there is no such input." + suggestion(name, fields)))
            continue
        try:
            good[name] = getattr(stand_in.replace(**{name: value}), name)
        except InputError as error:
            problems.append(InputError(prefix + name, error.problem))
    for name, field in fields.items():
        if field.required and name not in given:
            problems.append(InputError(prefix + name, f"is required: {field.expected}."))
    return kind(**good)


def _runnable(scenario: Scenario, prefix: str, catalog: Catalog, problems: list[InputError]) -> Scenario:
    """Without the optional settings that its model does not offer. An unknown model stays, and is never priced."""
    while True:
        try:
            make_plan(scenario, catalog[scenario.model])
        except InputError as error:
            field = Scenario.fields()[error.field]
            if not field.required and field.name != "priced_on":
                problems.append(InputError(prefix + error.field, error.problem))
                scenario = scenario.replace(**{field.name: field.default})
                continue
        return scenario
