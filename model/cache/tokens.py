"""The one place where tokens are counted: what calls read, write and send fresh."""

from collections.abc import Sequence

from ..catalog.tariffs import Usage
from .calls import Calls, Role, Slice
from .hits import Hit
from .prompt import Prompt, Strategy


def count_tokens(calls: Calls, hits: Sequence[Hit], strategy: Strategy) -> Usage[float]:
    """The expected tokens of these calls together."""
    read, fresh = 0.0, calls.prompt
    write: dict[str, float] = {}
    for part in calls.slices:
        chance = read_chance(part, calls.role, hits)
        read += (
            part.tokens if strategy.rented_for else part.tokens * chance
        )  # a call reads the object just created for it
        write[part.ttl] = write.get(part.ttl, 0) + calls.number * part.tokens * (1 - chance)
        fresh -= part.tokens
    return Usage(calls.number * read, write, calls.number * max(0, fresh), calls.number * calls.output)


def uncached_tokens(calls: Calls, prompt: Prompt) -> Usage[float]:
    return Usage(0.0, {}, calls.number * (calls.prompt - prompt.padding), calls.number * calls.output)


def read_chance(part: Slice, role: Role, hits: Sequence[Hit]) -> float:
    if part.breakpoint is None:
        return 0
    hit = hits[part.breakpoint]
    return (hit.first if role is Role.FIRST else hit.at_once if role is Role.RESUMING else hit.later) or 0
