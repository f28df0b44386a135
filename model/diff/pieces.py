"""A request cut into a scenario's blocks. They are named by where they stand, so no prompt text gets into a link."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

from ..analysis.switching import on_model, on_ttl
from ..cache.breakpoints import breakpoint_limit, within_limit
from ..catalog.lookup import Catalog
from ..catalog.schema import Model, Ttl
from ..scenario.blocks import AT_SCENARIO_TTL, MOST_TOKENS, Block
from ..scenario.scenario import Scenario
from ..scenario.units import DAY, HOUR
from . import entries
from .changing_text import Rate
from .rendering import Rendered
from .request import Kind, Part, Request
from .tokens import share_of

SECTION_NAMES = {"tools": "Tools", "system": "System prompt", "messages": "Messages"}
NEWEST_MESSAGE = "Newest message"
_LEAD_IN = 16  # so few tokens ahead of a change, as in “The time is”, go with it
_VARIES: dict[Rate, dict[str, Any]] = {
    Rate.NEVER: {},
    Rate.DAY: {"varies": "period", "every": DAY},
    Rate.HOUR: {"varies": "period", "every": HOUR},
    Rate.MINUTE: {"varies": "period", "every": 60},
    Rate.TASK: {"varies": "task"},
    Rate.CALL: {"varies": "call"},
}


class Repair(Enum):
    NONE = auto()
    MOVE = auto()  # to the end of the prompt
    HOLD = auto()  # keep it the same from call to call


class Change(NamedTuple):
    """A stretch of a part's text that changes. An empty one is a break that has no text, as a setting's is."""

    position: int
    where: slice
    name: str
    rate: Rate
    repair: Repair


class Piece(NamedTuple):
    name: str
    tokens: float
    rate: Rate
    section: str
    repair: Repair = Repair.NONE
    ttl: Ttl | None = None  # of a breakpoint after it


class Prompt(NamedTuple):
    """All that a request says about a scenario."""

    model: Model
    pieces: list[Piece]
    is_estimated: bool
    history_ttl: Ttl | None  # of the breakpoint that moves with the conversation, if there is one
    is_off: bool = False


def rates(rendered: Rendered, shared: int, newest: int) -> list[Rate]:
    """Messages up to one position are shared by all tasks, and from another on are new in each call."""

    def rate(position: int, part: Part) -> Rate:
        if part.section != "messages" or position < shared:
            return Rate.NEVER
        return Rate.TASK if position < newest else Rate.CALL

    return [rate(position, part) for position, part in enumerate(rendered.parts)]


def cut(rendered: Rendered, rates: Sequence[Rate], changes: Iterable[Change], marks: Mapping[int, Ttl]) -> list[Piece]:
    """`rates` say how often each part changes as a whole, and `marks` where the breakpoints are."""
    by_part: dict[int, list[Change]] = {}
    for change in sorted(changes, key=lambda change: change.where.start):
        by_part.setdefault(change.position, []).append(change)
    pieces: list[Piece] = []
    closing_turn = rendered.closing_turn
    for position, (part, rate) in enumerate(zip(rendered.parts, rates, strict=True)):
        name = NEWEST_MESSAGE if position >= closing_turn and rate is Rate.CALL else SECTION_NAMES[part.section]
        if part.kind is Kind.HELD:
            name = "Held by the provider"
        pieces += _pieces_of(part, Piece(name, part.tokens, rate, part.section), by_part.get(position, []))
        if pieces and position + 1 in marks:
            pieces[-1] = pieces[-1]._replace(ttl=marks[position + 1])
    return _joined(pieces)


def _joined(pieces: Iterable[Piece]) -> list[Piece]:
    """Neighbours that are alike become one, unless a breakpoint stands between them."""
    joined: list[Piece] = []
    for piece in pieces:
        if joined and joined[-1]._replace(tokens=0) == piece._replace(tokens=0, ttl=None):
            piece = piece._replace(tokens=joined.pop().tokens + piece.tokens)
        joined.append(piece)
    return joined


def _pieces_of(part: Part, whole: Piece, changes: list[Change]) -> Iterator[Piece]:
    start, left = 0, part.tokens
    for change in changes:
        ahead = min(left, share_of(part.text[start : change.where.start], part))
        own = min(left - ahead, share_of(part.text[change.where], part))
        lead_in = ahead if ahead < _LEAD_IN and change.repair is Repair.MOVE else 0
        if ahead > lead_in:
            yield whole._replace(tokens=ahead)
        yield Piece(change.name, lead_in + own, change.rate, part.section, change.repair)
        start, left = change.where.stop, left - ahead - own
    if left >= 0.5:
        yield whole._replace(tokens=left)


def breakpoints(rendered: Rendered, model: Model) -> dict[int, Ttl]:
    if rendered.request.stored_cache:
        stored = next((ttl for ttl in model.ttls.values() if ttl.stored), model.ttl(None))
        return {end: stored for end, part in enumerate(rendered.parts, 1) if part.text == rendered.request.stored_cache}
    if not entries.uses_marks(rendered, model):
        return {}
    return {mark.position: mark.ttl for mark in entries.written(rendered, model)}


def automatic_ttl(rendered: Rendered, model: Model) -> Ttl | None:
    """That of a cache which needs no breakpoints, if the request uses one."""
    if rendered.request.stored_cache or entries.uses_marks(rendered, model):
        return None
    return next((ttl for ttl in model.ttls.values() if ttl.best_effort), model.ttl(None))


def lacks_key(rendered: Rendered, model: Model) -> bool:
    return model.caching == "by_key" and not rendered.request.setting("cache_key")


def has_history(scenario: Scenario) -> bool:
    return scenario.history_tokens > 0 and scenario.calls_per_task > 1


def moved(pieces: list[Piece], chosen: Sequence[Piece]) -> list[Piece]:
    """With some pieces behind the last breakpoint, where they are sent anew on each call. Breakpoints stay."""
    kept: list[Piece] = []
    for piece in pieces:
        if not any(piece is each for each in chosen):
            kept.append(piece)
        elif piece.ttl and kept:
            kept[-1] = kept[-1]._replace(ttl=piece.ttl)
    tail = [piece._replace(rate=Rate.CALL, section="messages", ttl=None) for piece in chosen if piece.tokens]
    return [*kept, *tail]


def changing_at(rate: Rate, pieces: list[Piece], chosen: Sequence[Piece]) -> list[Piece]:
    """As if some pieces changed at another rate. A break that never happens is left out."""
    found = [piece._replace(rate=rate) if any(piece is each for each in chosen) else piece for piece in pieces]
    return [piece for piece in found if piece.tokens or piece.ttl or piece.rate is not Rate.NEVER]


def blocks_of(pieces: Iterable[Piece], is_estimated: bool, own_ttl: Ttl | None) -> list[Block]:
    """A breakpoint names its TTL only where that differs from `own_ttl`, so that the TTL control still works."""

    def marker(ttl: Ttl) -> str:
        return ttl.name if own_ttl and ttl is not own_ttl else AT_SCENARIO_TTL

    return [
        Block(
            name=piece.name,
            tokens=min(MOST_TOKENS, round(piece.tokens)),
            breakpoint=marker(piece.ttl) if piece.ttl else None,
            tools=piece.section == "tools",
            estimated=is_estimated,
            **_VARIES[piece.rate],
        )
        for piece in _joined(pieces)
    ]


def name_in(kind: str, part: Part) -> str:
    return f"{kind.capitalize()} in {SECTION_NAMES[part.section].lower()}"


def on_request_model(scenario: Scenario, request: Request | None, model: Model, catalog: Catalog) -> Scenario:
    """An id such as `eu.anthropic.…` in the request also asks for regional prices."""
    old, named = catalog.get(scenario.model), request and catalog.identify(request.model.value)
    if old is not model:
        scenario = on_model(scenario, model, old)
    return scenario.replace(regional=True) if named and named.is_regional else scenario


def overridden(scenario: Scenario, model: Model, values: Mapping[str, str]) -> Scenario:
    """With inputs that win over a request's own markers."""
    if "ttl" in values:
        scenario = on_ttl(scenario, model, values["ttl"])
    return scenario.replace(**{name: value for name, value in values.items() if name != "ttl"})


def scenario_with(prompt: Prompt, scenario: Scenario) -> Scenario:
    """The scenario's traffic and tenants, with this prompt, its breakpoints and their TTLs."""
    model, pieces = prompt.model, _joined(prompt.pieces)  # one for each block
    ttl = next((piece.ttl for piece in pieces if piece.ttl), prompt.history_ttl)
    if ttl:
        scenario = on_ttl(scenario, model, ttl.name)
    has_own_history_ttl = model.mixed_ttls and prompt.history_ttl not in (None, ttl)
    scenario = scenario.replace(
        caching="off" if prompt.is_off else "on",
        cache_history=prompt.history_ttl is not None,
        history_ttl=prompt.history_ttl.name if prompt.history_ttl and has_own_history_ttl else None,
        padding_tokens=0,
    )
    blocks = blocks_of(pieces, prompt.is_estimated, ttl if model.mixed_ttls else None)
    # A tenant's own text follows what all tenants share. Its breakpoint lasts no longer than the one above.
    start = next((index for index, piece in enumerate(pieces) if piece.section == "messages"), len(pieces))
    above = next((block.breakpoint for block in reversed(blocks[:start]) if block.breakpoint), None)
    blocks[start:start] = [
        block.replace(breakpoint=block.breakpoint and above) for block in scenario.prompt if block.varies == "tenant"
    ]
    return scenario.with_blocks(within_limit(tuple(blocks), breakpoint_limit(scenario, model)))
