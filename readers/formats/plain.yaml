# The table that docs/formats.md describes, and then whatever else has counters under common names.

- name: Plain CSV
  input: [/input_tokens]
  beside: [cache_read]
  found_in: csv
  cached: usually apart
  usual_for: claude|nova
  labels: &plain
    service_tier: [service_tier, mode]
- name: Plain CSV
  input: [/input_tokens]
  beside: [cached_tokens]
  found_in: csv
  cached: usually inside
  labels: *plain
- name: Plain CSV
  input: [/input_tokens]
  beside: [cache_write, cache_write_5m, cache_write_30m, cache_write_1h, cache_write_12h]
  not_beside: [cache_read_tokens, read_tokens, read, cached, cached_input_tokens]
  found_in: csv
  cached: usually apart
  usual_for: claude|nova
  labels: *plain

# Of a library that has names of its own for its counters.
- name: OpenTelemetry GenAI
  input: ["*"]
  when: [start_time_unix_nano]
  labels:
    span: [span_id, context.span_id]
    parent: [parent_span_id, parent_id, parent_span_context.span_id, references.span_id]
    trace: [trace_id, context.trace_id]

- name: CSV
  input: ["*"]
  found_in: csv
  labels: *plain
- name: JSON
  input: ["*"]

# A span without usage links those above it to those below, and may name their tenant or route.
- name: OpenTelemetry GenAI
  when: [span_id]
  labels:
    time: []
    id: [gen_ai.response.id]
    span: [span_id, context.span_id]
    parent: [parent_span_id, parent_id, parent_span_context.span_id, references.span_id]
    trace: [trace_id, context.trace_id]
