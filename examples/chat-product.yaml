# A chat product: one shared prompt, each customer's own instructions, a few large customers and a noon peak.
model: claude-sonnet-5
prefix_tokens: 9000
tenants: 300
tenant_tokens: 4000
volatile_tokens: 150
history_tokens: 400
output_tokens: 300
calls_per_task: 5
calls_spread: 1
tasks_per_day: 6000
active_hours: 14
peak_ratio: 2
call_gap: 30s
pause_share: 0.3
pause_median: 3m
pause_spread: 1.1
