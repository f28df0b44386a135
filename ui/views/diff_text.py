"""A comparison of two requests in words."""

from ...model.diff.divergence import Comparison
from ..document import Verdict

_CHANGES = {
    "model switch": ("the model changes", "Each model has its own cache. Keep a conversation on one model."),
    "setting": ("a setting that invalidates the cache changes", "Keep this setting the same from call to call."),
    "tool order": ("the tools come in another order", "Sort the tools by name."),
    "tool set": ("the set of tools changes", "Tools render first. Send the same tools on every call."),
    "tool definition": (
        "a tool's definition changes",
        "Tools render first. Keep their names, descriptions and schemas fixed.",
    ),
    "key order": ("JSON keys come in another order", "Serialise with sorted keys."),
    "timestamp": ("a timestamp changes", "Move it behind the last breakpoint, into the newest message."),
    "id": ("an id changes", "Drop it, or move it behind the last breakpoint."),
    "rewritten history": ("the history is rewritten", "Only append: send earlier turns exactly as they were."),
    "changed text": ("the text changes", "Move what changes behind the last breakpoint."),
    "new question": ("the question changes", "Put a breakpoint before the question, not on it."),
}


def verdict(found: Comparison) -> Verdict:
    estimate = "Token counts are estimates" + (", scaled to your total." if found.scale != 1 else ".")
    if found.outlook and found.scale == 1 and 0.6 < found.cacheable_tokens / found.minimum < 1.4:
        estimate = f"Token counts are estimates, and this one is near the minimum of {found.minimum:,}: give the reported size to be sure."
    if found.divergence and not found.outlook:
        what, repair = _CHANGES[found.divergence.change]
        lost = f"It puts about {max(0, found.total_tokens - found.matching_tokens):,} of {found.total_tokens:,} tokens out of reach."
        if not found.matching_tokens:
            lost = f"It puts the whole prompt, about {found.total_tokens:,} tokens, out of reach."
        return Verdict(
            f"The cache breaks at {found.divergence.path}: {what}.", f"{repair} {lost} {estimate}", is_loss=True
        )
    state = "The second request does not depart from the first."
    if found.divergence:
        state = f"The requests differ only from {found.divergence.path}, behind the prefix."
    needs = (
        f"{found.model.name} needs {found.minimum:,}"
        if found.model
        else f"this model is not in the catalog, and most need {found.minimum:,}"
    )
    size = f"About {found.cacheable_tokens:,} tokens"
    if found.outlook == "too short":
        repair = f"{size} could be cached; {needs}. Put more ahead of the breakpoint, or pad the prefix."
        return Verdict("The prefix is intact, but too short to cache.", f"{state} {repair} {estimate}", is_loss=True)
    if found.outlook == "no breakpoint":
        repair = f"{size} could be cached. Mark the last stable block in both requests."
        return Verdict("The prefix is intact, but it has no breakpoint.", f"{state} {repair} {estimate}", is_loss=True)
    otherwise = "If it still misses, the entry expired, the calls raced, or a best-effort cache missed."
    return Verdict("The prefix is intact, and the second request should hit.", f"{state} {otherwise} {estimate}")
