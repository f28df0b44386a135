# Each of 200 tenants has its own system prompt, so each has its own cache.
model: claude-opus-5
prefix_tokens: 6000
volatile_tokens: 300
output_tokens: 200
calls_per_task: 3
tasks_per_day: 2000
active_hours: 10
prefixes: 200
