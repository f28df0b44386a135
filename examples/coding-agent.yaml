# Long sessions whose history grows, with a person who stops to think now and then.
model: claude-opus-5
prefix_tokens: 18000
output_tokens: 300
history_tokens: 1200
calls_per_task: 40
tasks_per_day: 300
call_gap: 7s
pause_share: 0.1
pause_median: 3m
pause_spread: 1.6
