"""A request as one model sees it: its parts in order, each setting where it starts to count, and their tokens."""

from typing import NamedTuple

from ..catalog.schema import Model
from .request import SECTIONS, Kind, Part, Request, Section
from .tokens import GENERIC, counted

MODEL = "model"
CONVERSATION = "conversation"
# Without a model to ask, these are taken to lose the messages, the least that a model which minds them loses.
_MINDED_BY_MOST = ("cache_key", "speed", "format", "thinking", "effort", "verbosity", "tool_choice")


class Rendered(NamedTuple):
    request: Request
    model: Model | None
    parts: list[Part]

    @property
    def tokens(self) -> float:
        return self.tokens_to(len(self.parts))

    def tokens_to(self, position: int) -> float:
        return sum(part.tokens for part in self.parts[:position])

    @property
    def has_held(self) -> bool:
        return any(part.kind is Kind.HELD for part in self.parts)

    @property
    def has_unseen_tokens(self) -> bool:
        return any(part.is_expanded for part in self.parts)

    @property
    def closing_turn(self) -> int:
        """Where the run of user and tool turns that ends the request starts."""
        start = len(self.parts)
        while start and self.parts[start - 1].is_from_user:
            start -= 1
        return start

    @property
    def replies(self) -> list[int]:
        """Where each of the model's own turns starts."""
        is_reply = [part.section == "messages" and part.label in ("assistant", "model") for part in self.parts]
        return [position for position in range(1, len(is_reply)) if is_reply[position] and not is_reply[position - 1]]

    @property
    def mean_turn(self) -> float:
        """The tokens that a reply and the answer to it add."""
        replies = self.replies
        return (self.tokens - self.tokens_to(replies[0])) / len(replies) if replies else 0

    @property
    def opening_turn_end(self) -> int:
        return next(iter(self.replies), len(self.parts))


def render(request: Request, model: Model | None) -> Rendered:
    rules: dict[str, Section] = model.invalidates if model else dict.fromkeys(_MINDED_BY_MOST, "messages")
    parts = [_placed(part, model) for part in request.parts if part.kind is not Kind.DEFERRED_TOOL]
    if model and not model.keeps_thinking:
        parts = _without_earlier_thinking(parts)

    ordered = [Part(request.model.path, "tools", Kind.SETTING, MODEL, request.model.value)]
    if request.stored_cache:
        ordered.append(Part("cachedContent", "tools", Kind.HELD, "cache object", request.stored_cache))
    for section in SECTIONS:
        for name, setting in request.settings.items():
            if rules.get(name) == section:
                default = model.setting_defaults.get(name, "") if model else ""
                ordered.append(Part(setting.path, section, Kind.SETTING, name, setting.value or default))
        if section == "messages" and (held := request.conversation or request.follows):
            ordered.append(Part(CONVERSATION, section, Kind.HELD, CONVERSATION, held))
        ordered += [part for part in parts if part.section == section]
    return Rendered(request, model, counted(ordered, model.tokenizer if model else GENERIC))


def _placed(part: Part, model: Model | None) -> Part:
    if model and part.kind is Kind.WEB_TOOL:
        return part._replace(section=model.invalidates.get("web_search", "tools"))
    if model and part.label == "system" and part.section == "messages" and not model.takes_system_messages:
        return part._replace(section="system")
    return part


def _without_earlier_thinking(parts: list[Part]) -> list[Part]:
    """Thinking is kept while the user sends only tool results."""
    turns = (index for index, part in enumerate(parts) if part.is_from_user and part.kind is not Kind.TOOL_RESULT)
    last_turn = max(turns, default=0)
    return [part for index, part in enumerate(parts) if index > last_turn or part.kind is not Kind.THINKING]


def goes_on_from(second: Request, first: Request) -> bool:
    """Whether the second request sends only its new turn, because the provider holds the first."""
    if second.conversation:
        return second.conversation == first.conversation
    return bool(second.follows) and second.follows != first.follows


def with_prefix_of(first: Request, second: Request) -> Request:
    if not (second.keeps_prefix and goes_on_from(second, first)):
        return second
    return second._replace(parts=[*first.section("tools"), *first.section("system"), *second.parts])


def with_history_of(first: Request, second: Request) -> Request:
    """The second request as the provider puts it together."""
    if not goes_on_from(second, first):
        return second

    def is_turn(part: Part) -> bool:
        return part.path.startswith(first.paths["messages"])

    history = [part for part in first.parts if is_turn(part)]
    added = [part._replace(section="messages") for part in second.parts if is_turn(part)]
    settings = second.settings | {name: first.settings[name] for name in ("images", "citations") if first.setting(name)}
    return second._replace(
        parts=[*(part for part in second.parts if not is_turn(part)), *history, *added],
        settings=settings,
        follows=first.follows,
        conversation=first.conversation,
    )


def scaled(rendered: Rendered, scale: float, held_tokens: float = 0) -> Rendered:
    """With every estimate multiplied, and a size for what the provider holds."""
    parts = [part._replace(tokens=part.tokens * scale) for part in rendered.parts]
    held = next((index for index, part in enumerate(parts) if part.kind is Kind.HELD), None)
    if held is not None:
        parts[held] = parts[held]._replace(tokens=held_tokens)
    return rendered._replace(parts=parts)


def fit_to(rendered: Rendered, reported_tokens: int | None) -> tuple[float, float]:
    """The arguments of `scaled` that make the request as long as the provider says."""
    if not reported_tokens:
        return 1, 0
    if rendered.has_held and reported_tokens > rendered.tokens:
        return 1, reported_tokens - rendered.tokens
    return reported_tokens / (rendered.tokens or reported_tokens), 0
