# These two logs need more than one line to tell a call, so each has a reader of its own that picks out the counters.
- name: Claude Code
  found_in: its own reader
  input: [input_tokens]
  cached: apart
  one_call_per_id: true

- name: Codex
  found_in: its own reader
  input: [input_tokens]
  cached: inside
  omits_zeros: true
  ignore: total_tokens
  one_call_per_id: true

- name: Codex
  input: [input_tokens]
  beside: [cached_input_tokens]
  not_beside: [cache_creation_input_tokens, cache_read_input_tokens]
  spelled: [cached_input_tokens]
  found_in: json
  cached: usually inside

- name: Anthropic Managed Agents
  input: [model_usage.input_tokens]
  cached: apart

- name: Gemini CLI
  input: [tokens.prompt, tokens.input]
  beside: [thoughts]
  cached: inside
  counts:
    tool_tokens: [tokens.tool]
  reasoning_is_extra: true
  one_call_per_id: true

- name: ccusage
  input: [inputTokens]
  beside: [cacheCreationTokens]
  spelled: [modelsUsed]
  found_in: json
  cached: apart
  sums: true
  labels:
    model: [modelName, modelsUsed]

- name: OpenCode
  input: [tokens.input]
  beside: [cache.read]
  cached: apart
  reasoning_is_extra: true
  skip_if: {/type: [step-finish]}  # a stored part, whose message has the same counts
  labels:
    time: [time.created, timestamp]
    model: [modelID, model.modelID, model.id, model]
    id: [messageID, id]
