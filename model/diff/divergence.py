"""Two consecutive requests: where the second stops matching the first, and what that means for the cache."""

from itertools import zip_longest
from typing import Literal, NamedTuple

from ..cache.plan import minimum_tokens
from ..catalog.schema import Catalog, Model
from .request import Part, Request, Run
from .text_change import Excerpt, excerpt, kind_of_change

ASSUMED_MINIMUM = 1024  # for a model that the catalog does not know

Change = Literal[
    "model switch", "setting", "tool order", "tool set", "tool definition", "key order", "timestamp", "id",
    "rewritten history", "changed text", "new question",
]  # fmt: skip
Outlook = Literal["too short", "no breakpoint", "should hit"]


class Divergence(NamedTuple):
    path: str  # into the second body
    change: Change
    excerpt: Excerpt
    position: int  # of the first request's parts, how many still match


class Comparison(NamedTuple):
    """Token counts are estimates, multiplied by `scale`."""

    first: Request
    second: Request
    model: Model | None
    divergence: Divergence | None
    outlook: Outlook | None  # None if the divergence breaks the cached prefix
    minimum: int
    scale: float
    total_tokens: int
    matching_tokens: int
    cacheable_tokens: int

    @property
    def marked_by_provider(self) -> bool:
        return _is_marked_by_provider(self.second, self.model)

    @property
    def cause(self) -> str:
        return self.outlook or (self.divergence.change if self.divergence else "")


def _is_marked_by_provider(request: Request, model: Model | None) -> bool:
    """Whether the provider puts a breakpoint of its own at the end of the newest message."""
    return bool(model and model.caching == "default_on" and not request.marks_by_hand)


def compare_requests(
    first: Request, second: Request, catalog: Catalog, reported_tokens: int | None = None
) -> Comparison:
    """`reported_tokens` is the provider's count for the whole second prompt; the estimates are scaled to it."""
    model, _ = catalog.identify(second.model) or (None, False)
    estimated = sum(part.tokens for part in second.parts)
    scale = reported_tokens / estimated if reported_tokens and estimated else 1
    parts, divergence = first.parts, _first_divergence(first, second)

    def tokens(count: int) -> int:
        return round(scale * sum(part.tokens for part in parts[:count]))

    matching = (
        divergence.position if divergence else len(parts) if second.continues else min(len(parts), len(second.parts))
    )
    is_question = bool(divergence and divergence.change == "new question")
    needs_markers = model.takes_markers if model else first.needs_markers or first.marks_by_hand
    marked = max((index + 1 for index, part in enumerate(parts) if part.marker is not None), default=0)
    by_default = _is_marked_by_provider(first, model)
    if by_default and not is_question:  # on a question that changes, the provider's own breakpoint is as good as none
        marked = len(parts)
    is_intact = not divergence or (marked <= matching if needs_markers and marked else is_question)
    is_unmarked = needs_markers and not (
        marked and (by_default or any(part.marker is not None for part in second.parts))
    )
    cacheable = tokens(min(marked, matching) if needs_markers and marked else matching)
    minimum = minimum_tokens(model) if model else ASSUMED_MINIMUM

    # What the provider adds cannot be measured here, so such a prompt is never called too short on an estimate.
    is_short = cacheable < minimum and not ((second.has_unseen_tokens or second.continues) and not reported_tokens)
    outlook: Outlook = "too short" if is_short else "no breakpoint" if is_unmarked else "should hit"
    return Comparison(
        first,
        second,
        model,
        divergence,
        outlook if is_intact else None,
        minimum,
        scale,
        round(estimated * scale),
        tokens(matching),
        cacheable,
    )


def _first_divergence(first: Request, second: Request) -> Divergence | None:
    position = 0
    for old, new in zip(first.runs, second.runs, strict=True):
        is_conversation = old is first.runs[-1]
        if is_conversation and second.continues and second.continues != first.continues:
            return None  # its messages are added to a conversation that the provider keeps
        for before, after in (
            zip(old.parts, new.parts, strict=False) if is_conversation else zip_longest(old.parts, new.parts)
        ):
            if not (before and after and before.label == after.label and before.text == after.text):
                texts = [part.text if part else "" for part in (before, after)]
                if before and after and before.text == after.text:
                    texts = [f"{part.label}: {part.text}" for part in (before, after)]
                return Divergence(
                    after.path if after else new.path, _change(before, after, old, new), excerpt(*texts), position
                )
            position += 1
    return None


def _change(before: Part | None, after: Part | None, old: Run, new: Run) -> Change:
    either = before or after
    assert either
    if either.section == "setting":
        return "model switch" if either.label in ("model", "modelId") else "setting"
    if either.section == "tools":
        if sorted(part.label for part in old.parts) != sorted(part.label for part in new.parts):
            return "tool set"
        if before and after and before.label != after.label:
            return "tool order"
    kind = kind_of_change(before.text, after.text) if before and after else None
    if either.section != "messages":
        return kind or ("tool definition" if either.section == "tools" else "changed text")
    if kind:
        return kind
    # A question is a closing user turn. Once a reply follows it, it is history.
    start = old.parts.index(either)
    return (
        "new question"
        if all(part.label == "user" for run in (old, new) for part in run.parts[start:])
        else "rewritten history"
    )
