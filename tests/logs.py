"""Small logs whose bills can be worked out by hand. On Opus 5 a million tokens cost $5 fresh, $0.50 read, and $6.25 or
$10 written."""

START = 1_798_880_400
HEADER = "time,model,input_tokens,cache_read,cache_write,task,prefix_hash"


def log(*calls, header=HEADER):
    """Each call is its second, and the rest of its row."""
    return "\n".join([header, *(f"{START + second},{rest}" for second, rest in calls), ""])


def job_log(tasks=True, hashes=True):
    """A job of 12 calls, every 20 minutes for 8 hours."""
    calls = []
    for run in range(24):
        task, prefix = f"run{run}" if tasks else "", "h" if hashes else ""
        for step in range(12):
            read, write = (6000, 0) if step else (0, 6000)
            calls.append((run * 1200 + step * 10, f"claude-opus-5,400,{read},{write},{task},{prefix},200"))
    return log(*calls, header=f"{HEADER},output_tokens")


def two_classes():
    """A job every 30 minutes that is cheapest on 1h, and a quick conversation that is cheapest on 5m."""
    cron = [(run * 1800, "claude-sonnet-4-6,0,0,20000,cron-1,aa,cron") for run in range(10)]
    web = [(60 + step * 20, f"claude-sonnet-4-6,0,{step * 10_000},10000,web-1,bb,web") for step in range(10)]
    return log(*cron, *web, header=f"{HEADER},source")
