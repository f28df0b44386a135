"""The cache rules that a request can break so that the API refuses it."""

from itertools import pairwise

from ..catalog.schema import Model
from ..scenario.inputs import quoted
from .request import Kind, Part, Request


def refusal(request: Request, model: Model | None) -> str:
    """Why the request would be refused, or nothing."""
    if request.fault or not model:
        return request.fault
    if request.stored_cache and not any(ttl.stored for ttl in model.ttls.values()):
        return f"{model.name} has no explicit cache. Send the content itself in place of cachedContent."
    if not (model.takes_system_messages or request.hoists_system):
        for part in request.section("messages"):
            if part.label == "system":
                return f"{model.name} takes no system message inside the conversation, as at {part.path}."
    if not model.max_breakpoints:  # its cache is automatic, and markers are passed over
        return ""
    marked = [part for part in request.parts if part.marker is not None]
    return _wrong_place(marked, model) or _wrong_number(marked, request, model) or _wrong_ttl(marked, request, model)


def _wrong_place(marked: list[Part], model: Model) -> str:
    for part in marked:
        if part.section == "tools" and not model.marks_tools:
            return f"{model.name} takes no breakpoint among the tools. Remove the one after {part.path}."
        if part.kind is Kind.DEFERRED_TOOL:
            return f"{part.path} is a deferred tool, which takes no breakpoint. Mark a tool that is loaded."
        if part.kind is Kind.THINKING:
            return f"{part.path} is a thinking block, which takes no breakpoint. Mark the block after it."
        if not part.text:
            return f"{part.path} is empty, so it takes no breakpoint."
    return ""


def _wrong_number(marked: list[Part], request: Request, model: Model) -> str:
    has_moving = request.moving_marker is not None
    if has_moving and not model.top_level_marker:
        return f"{model.name} takes no top-level cache_control. Mark the last block instead."
    count = len(marked) + has_moving
    if model.extra_breakpoints == "refused" and count > (model.max_breakpoints or count):
        among = ", the top-level one included" if has_moving else ""
        return f"It has {count} breakpoints{among}, and {model.name} takes {model.max_breakpoints}."
    return ""


def _wrong_ttl(marked: list[Part], request: Request, model: Model) -> str:
    names = [(part.path, part.marker or request.ttl) for part in marked]
    if request.moving_marker is not None:
        names.append(("the top level", request.moving_marker))
    for name in (request.ttl, *(name for _, name in names)):
        if name and name not in model.ttls:
            return f"{model.name} offers {' and '.join(model.ttls)}, not a TTL of {quoted(name)}."
    ttls = [(path, model.ttl(name or None)) for path, name in names]
    is_marked_twice = request.moving_marker is not None and marked and marked[-1] is request.parts[-1]
    if is_marked_twice and ttls[-1][1] is not ttls[-2][1]:
        return f"The top-level marker and the one at {marked[-1].path} stand on one block, with different TTLs."
    for (_, earlier), (path, later) in pairwise(ttls):
        if model.long_ttl_first and later.lifetime > earlier.lifetime:
            return (
                f"The {later.name} breakpoint at {path} follows a {earlier.name} one. The longer TTL must come first."
            )
    return ""
