"""A provider's usage object as a call. The format is told by neighbouring keys, never by the model's name."""

import math
from typing import Annotated

import msgspec

from ..model.audit.log import Role
from .calls import Call

Count = Annotated[int, msgspec.Meta(ge=0, le=10**13)] | None

_USUAL = (None, "standard")
_MODES = {"batch": "batch", "flex": "flex", "fast": "fast", "priority": "priority", "ultrafast": "ultrafast"}


class _ByTtl(msgspec.Struct, gc=False):
    ephemeral_5m_input_tokens: Count = None
    ephemeral_1h_input_tokens: Count = None
    ttl_12h_tokens: Count = None


class _Details(msgspec.Struct, gc=False):
    cached_tokens: Count = None
    cache_write_tokens: Count = None
    cache_creation_input_tokens: Count = None
    cache_creation_tokens: Count = None
    cache_write_tokens_details: _ByTtl | None = None


class _ServerTools(msgspec.Struct, gc=False):
    web_search_requests: Count = None


class _CacheDetail(msgspec.Struct, gc=False):
    ttl: str = ""
    inputTokens: Count = None


class Usage(msgspec.Struct, gc=False):
    """The keys of every provider, as each spells them."""

    # Anthropic. OpenAI Responses and Codex share the first and the output key, and mean the opposite by the first.
    input_tokens: Count = None
    cache_creation_input_tokens: Count = None
    cache_read_input_tokens: Count = None
    cache_creation: _ByTtl | None = None
    output_tokens: Count = None
    server_tool_use: _ServerTools | None = None
    service_tier: str | None = None
    inference_geo: str | None = None
    iterations: "list[Usage] | None" = None
    speed: str | None = None
    type: str | None = None
    model: str | None = None
    input_tokens_details: _Details | None = None
    cached_input_tokens: Count = None
    cache_write_input_tokens: Count = None
    total_tokens: Count = None
    # OpenAI Chat, and those that copy it
    prompt_tokens: Count = None
    completion_tokens: Count = None
    prompt_tokens_details: _Details | None = None
    prompt_token_details: _Details | None = None
    prompt_cache_hit_tokens: Count = None
    prompt_cache_miss_tokens: Count = None
    num_cached_tokens: Count = None
    cached_tokens: Count = None
    cost: float | dict[str, object] | None = None
    is_byok: bool | None = None
    # Gemini's REST API, its Python SDK and its Interactions API
    promptTokenCount: Count = None
    cachedContentTokenCount: Count = None
    candidatesTokenCount: Count = None
    thoughtsTokenCount: Count = None
    toolUsePromptTokenCount: Count = None
    serviceTier: str | dict[str, str] | None = None
    trafficType: str | None = None
    prompt_token_count: Count = None
    cached_content_token_count: Count = None
    candidates_token_count: Count = None
    thoughts_token_count: Count = None
    tool_use_prompt_token_count: Count = None
    traffic_type: str | None = None
    total_input_tokens: Count = None
    total_cached_tokens: Count = None
    total_output_tokens: Count = None
    total_thought_tokens: Count = None
    # Bedrock Converse
    inputTokens: Count = None
    outputTokens: Count = None
    cacheReadInputTokens: Count = None
    cacheWriteInputTokens: Count = None
    cacheDetails: list[_CacheDetail] | None = None


_NO_DETAILS, _NO_SPLIT = _Details(), _ByTtl()


def mode_of(tier: object) -> tuple[str, ...]:
    """From a service tier or speed, however it is spelled: `flex`, `ON_DEMAND_FLEX`, `{"type": "flex"}`."""
    word = str(tier.get("type") if isinstance(tier, dict) else tier).lower().rpartition("_")[2]
    return (_MODES[word],) if word in _MODES else ()


def call_of(u: Usage) -> tuple[str, Call] | None:
    """The format's name and the call, or None without counts. Raises `ValueError` if the counts contradict."""
    if u.prompt_tokens is not None or u.prompt_cache_miss_tokens is not None:
        name, call = "OpenAI Chat", _chat(u)
    elif u.input_tokens is not None and (u.input_tokens_details or u.cached_input_tokens is not None):
        name, call = "OpenAI Responses", _responses(u)
    elif u.input_tokens is not None:
        name, call = "Anthropic Messages", _anthropic(u)
    elif u.inputTokens is not None:
        long = sum(detail.inputTokens or 0 for detail in u.cacheDetails or () if detail.ttl == "1h")
        call = Call(u.inputTokens, u.cacheReadInputTokens or 0, u.cacheWriteInputTokens or 0, long, u.outputTokens or 0)
        name = "Bedrock Converse"
    elif (u.promptTokenCount, u.prompt_token_count, u.total_input_tokens) != (None, None, None):
        name, call = "Gemini", _gemini(u)
    else:
        return None
    if call.fresh < 0 or call.write_long > call.write:
        raise ValueError("its cached tokens add up to more than their total")
    if u.cost is not None and isinstance(u.cost, float) and not u.is_byok and math.isfinite(u.cost):
        call.reported_cost = u.cost
    return name, call


def side_calls(usage: Usage, call: Call) -> list[Call]:
    """Compaction and advisor steps are billed with the call, and appear only among its iterations."""
    found = []
    for number, step in enumerate(usage.iterations or ()):
        if step.type in ("compaction", "advisor_message"):
            role = Role.COMPACTION if step.type == "compaction" else Role.ADVISOR
            labels = {"model": step.model or call.model, "modes": call.modes, "id": call.id and f"{call.id}/{number}"}
            found.append(msgspec.structs.replace(_anthropic(step), time=call.time, role=role, **labels))
    return found


def _anthropic(u: Usage) -> Call:
    split = u.cache_creation or _NO_SPLIT
    long = split.ephemeral_1h_input_tokens or 0
    write = max(u.cache_creation_input_tokens or 0, (split.ephemeral_5m_input_tokens or 0) + long)
    call = Call(u.input_tokens or 0, u.cache_read_input_tokens or 0, write, long, u.output_tokens or 0)
    if u.service_tier not in _USUAL or u.speed not in _USUAL or u.inference_geo == "us":
        call.modes = mode_of(u.service_tier) + mode_of(u.speed) + ("regional",) * (u.inference_geo == "us")
    if u.server_tool_use:
        call.searches = u.server_tool_use.web_search_requests or 0
    return call


def _chat(u: Usage) -> Call:
    details = u.prompt_tokens_details or u.prompt_token_details or _NO_DETAILS
    read = (
        details.cached_tokens
        or u.prompt_cache_hit_tokens
        or u.num_cached_tokens
        or u.cached_tokens
        or u.cache_read_input_tokens
        or 0
    )
    prompt = u.prompt_tokens or read + (u.prompt_cache_miss_tokens or 0)
    # Some count reasoning outside the completion, but inside the total.
    return _inclusive(prompt, read, details, u, max(u.completion_tokens or 0, (u.total_tokens or 0) - prompt))


def _responses(u: Usage) -> Call:
    details = u.input_tokens_details or _NO_DETAILS
    return _inclusive(
        u.input_tokens or 0, details.cached_tokens or u.cached_input_tokens or 0, details, u, u.output_tokens or 0
    )


def _inclusive(prompt: int, read: int, details: _Details, u: Usage, output: int) -> Call:
    write = details.cache_write_tokens or details.cache_creation_input_tokens or details.cache_creation_tokens
    write = write or u.cache_write_input_tokens or u.cache_creation_input_tokens or 0
    if write == read and read + write > prompt:  # OpenRouter reports Gemini's cached tokens as both
        write = 0
    split = details.cache_write_tokens_details or u.cache_creation or _NO_SPLIT
    return Call(
        prompt - read - write, read, write, split.ttl_12h_tokens or split.ephemeral_1h_input_tokens or 0, output
    )


def _gemini(u: Usage) -> Call:
    prompt = u.promptTokenCount or u.prompt_token_count or u.total_input_tokens or 0
    read = u.cachedContentTokenCount or u.cached_content_token_count or u.total_cached_tokens or 0
    tool_use = u.toolUsePromptTokenCount or u.tool_use_prompt_token_count or 0
    answer = u.candidatesTokenCount or u.candidates_token_count or u.total_output_tokens or 0
    thoughts = u.thoughtsTokenCount or u.thoughts_token_count or u.total_thought_tokens or 0
    modes = mode_of(u.serviceTier or u.trafficType or u.traffic_type)
    return Call(prompt - read + tool_use, read, 0, 0, answer + thoughts, modes=modes)
