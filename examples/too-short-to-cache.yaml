# The prefix is under this model's minimum, so its breakpoint does nothing.
model: claude-haiku-4-5
prefix_tokens: 3000
volatile_tokens: 200
output_tokens: 100
calls_per_task: 1
tasks_per_day: 50000
