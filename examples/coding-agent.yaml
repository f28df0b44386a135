# Long sessions of varied length whose history grows and is summarised, with a person who stops to think now and then.
model: claude-opus-5
prefix_tokens: 38000
output_tokens: 300
history_tokens: 1400
calls_per_task: 65
calls_spread: 1
compact_at: 160000
summary_tokens: 16000
tasks_per_day: 300
active_hours: 12
days_per_month: 22
call_gap: 7s
pause_share: 0.11
pause_median: 150s
pause_spread: 1.2
