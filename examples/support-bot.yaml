# One question per call against a long, fixed prompt, in office hours.
model: claude-sonnet-5
prefix_tokens: 12000
volatile_tokens: 900
output_tokens: 700
calls_per_task: 1
tasks_per_day: 5000
active_hours: 10
