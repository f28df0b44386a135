# Chat, a nightly batch and an agent that share one system prompt. What is not known yet is a range.
model: claude-sonnet-5
prefix_tokens: 9000
workloads:
  Chat:
    tenants: 300
    tenant_tokens: 4000
    volatile_tokens: 150
    history_tokens: 400
    output_tokens: 300
    calls_per_task: 5
    calls_spread: 1
    tasks_per_day: 4k..9k
    active_hours: 14
    peak_ratio: 2
    call_gap: 30s
    pause_share: 0.3
    pause_median: 3m
    pause_spread: 1.1
  Nightly batch:
    volatile_tokens: 2500
    output_tokens: 400
    calls_per_task: 1
    tasks_per_day: 10000
    active_hours: 2
    burst_every: 24h
    burst_length: 2h
    batch: true
  Agent:
    history_tokens: 1400
    output_tokens: 300
    calls_per_task: 15..40
    calls_spread: 1
    compact_at: 120000
    tasks_per_day: 400
    active_hours: 14
    call_gap: 7s
