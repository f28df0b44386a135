# Documents sent through the batch API once a night, each against the same long instructions.
model: claude-sonnet-5
prefix_tokens: 9000
volatile_tokens: 2500
output_tokens: 400
calls_per_task: 1
tasks_per_day: 40000
active_hours: 2
burst_every: 24h
burst_length: 2h
batch: true
