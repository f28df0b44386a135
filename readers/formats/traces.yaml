# One call is often repeated on nested spans. `span` and `parent` link them, and only the innermost counts.

- name: Langfuse spans
  input: [observation.usage_details.prompt_tokens]
  cached: usually inside
  surplus_is_output: true
  labels: &span
    time: [startTimeUnixNano, start_time, timeUnixNano, timestamp, time, event.timestamp, end_time]
    model: [gen_ai.response.model, ai.response.model, llm.model_name, gen_ai.request.model, ai.model.id,
      observation.model.name, model]
    id: [gen_ai.response.id, ai.response.id, request_id]
    span: [span_id, context.span_id]
    parent: [parent_span_id, parent_id, parent_span_context.span_id, references.span_id]
    trace: [trace_id, context.trace_id]
- name: Langfuse spans
  input: [observation.usage_details.input, observation.usage_details.input_tokens]
  cached: usually apart
  modalities_are_apart: true
  reasoning_is_extra: true
  labels: *span

- name: Langfuse
  input: [usageDetails.input, usageDetails.input_tokens, usageDetails.prompt_tokens]
  cached: usually apart
  counts:
    reasoning_tokens: [usageDetails.output_reasoning, usageDetails.output_reasoning_tokens]
  ignore: provided
  modalities_are_apart: true
  reasoning_is_extra: true
  only_if: &generation {/type: [generation, embedding, generation-create, generation-update]}
  labels: &langfuse
    time: [start_time, timestamp]
    model: [model, provided_model_name]
    span: [/id]
    parent: [parent_observation_id]
    trace: [trace_id]
    route: [route, trace_name, /name]
    service_tier: [service_tier, model_parameters.service_tier]
- name: Langfuse
  input: [usage.input, /inputUsage, /promptTokens, usage.promptTokens]
  when: [parent_observation_id, usage.unit, inputUsage]
  skip_if: {usage.unit: [not tokens]}
  only_if: *generation
  labels: *langfuse
- name: Langfuse
  when: [parent_observation_id]
  only_if: *generation
  labels: *langfuse

- name: LangSmith
  input: [/prompt_tokens, usage_metadata.input_tokens, token_usage.prompt_tokens, usage.prompt_tokens]
  when: &run [run_type, dotted_order]
  cached: usually inside
  surplus_is_output: true
  only_if: &llm {/run_type: [llm]}
  labels: &langsmith
    time: [start_time, outputs.created]
    answered: [first_token_time]
    model: [extra.metadata.ls_model_name, metadata.ls_model_name, extra.invocation_params.model, outputs.model, model]
    id: [/id]
    task: [metadata.thread_id, metadata.session_id, metadata.conversation_id]  # its own session_id is the project
    span: [/id]
    parent: [parent_run_id]
    service_tier: [service_tier, response_metadata.service_tier, llm_output.service_tier]
    trace: [trace_id]
- name: LangSmith
  when: *run
  only_if: *llm
  labels: *langsmith

- name: Vercel AI SDK spans
  input: [ai.usage.inputTokens]
  beside: [inputTokenDetails.noCacheTokens, inputTokenDetails.cacheReadTokens]
  cached: usually inside
  labels: *span
- name: Vercel AI SDK spans
  input: [ai.usage.inputTokens, ai.usage.promptTokens]
  cached: usually inside
  apart_for: claude|anthropic|nova  # before version 6
  surplus_is_output: true
  labels: *span

- name: OpenTelemetry GenAI
  input: [gen_ai.usage.input_tokens, gen_ai.usage.prompt_tokens]
  cached: usually inside
  apart_in: instrumentation\.(botocore|bedrock)
  counts:
    total_tokens: [gen_ai.usage.total_tokens, llm.usage.total_tokens]
  ignore: usage_details_(?!cache_(read|write|creation))|aggregated_usage
  surplus_is_output: true
  labels: *span

- name: OpenInference
  input: [llm.token_count.prompt]
  cached: usually inside
  ignore: cache_input
  surplus_is_output: true
  labels: *span

- name: Claude Code telemetry
  input: [attributes.input_tokens]
  beside: [cache_creation_tokens]
  cached: usually apart
  labels: *span
