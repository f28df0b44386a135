# A twelve-step agent at 2.4 million calls a day. Only the policy prompt is counted.
model: claude-opus-5
prefix_tokens: 6000
calls_per_task: 12
tasks_per_day: 200000
