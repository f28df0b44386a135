# Each row is the sum of many calls.

- name: Anthropic Console CSV
  input: [usage_input_tokens_no_cache]
  cached: apart
  sums: true
  labels:
    service_tier: [usage_type, service_tier]

- name: Anthropic Usage API
  input: [uncached_input_tokens]
  when: [starting_at, cache_creation.ephemeral_5m_input_tokens]
  not_beside: [input_tokens, prompt_tokens]
  cached: apart
  sums: true

- name: OpenAI Usage API
  input: [input_tokens]
  beside: [num_model_requests, input_cached_tokens]
  not_beside: [total_tokens]
  cached: inside
  sums: true

# A row is one request to its agent, which makes several calls. The two input columns do not overlap.
- name: Cursor export
  input: ["Input (w/o Cache Write)"]
  cached: apart
  counts:
    cache_write: ["Input (w/ Cache Write)"]
  sums: true
  skip_if: {kind: ["errored, not charged", "errored, no charge", "aborted, not charged"]}
  labels:
    requests: []  # its column of that name is a unit of billing
- name: Cursor export
  input: [tokenUsage.inputTokens]
  beside: [totalCents]
  cached: apart
  omits_zeros: true
  sums: true

# readers/aws_bill.py turns its lines, one for each kind of token, into these columns.
- name: AWS Cost and Usage Report
  found_in: its own reader
  input: [input_tokens]
  cached: apart
  sums: true
  labels:
    tenant: [account]
