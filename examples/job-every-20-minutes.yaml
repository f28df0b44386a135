# A scheduled job whose runs are further apart than the shortest TTL.
model: claude-opus-5
prefix_tokens: 6000
volatile_tokens: 400
output_tokens: 200
calls_per_task: 12
tasks_per_day: 24
active_hours: 8
burst_every: 20m
