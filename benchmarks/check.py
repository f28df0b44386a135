"""`cachecost check` as a whole process, beside importing pandas. Each request is some 7,500 tokens long."""

import sys
import tempfile
from pathlib import Path

from benchmarks.timing import time_commands
from cachecost.ui import sources


def main(rounds=15):
    check, examples = [sys.executable, sources.ROOT / "cli.py", "check"], sources.ROOT / "examples"
    with tempfile.TemporaryDirectory() as folder:
        old, new = Path(folder, "old.json"), Path(folder, "new.json")
        for path, body in zip((old, new), sources.example_requests(), strict=True):
            path.write_text(body, encoding="utf-8")
        product, chat = examples / "whole-product.yaml", examples / "chat-product.yaml"
        commands = {
            "`import pandas`": [sys.executable, "-c", "import pandas"],
            "`check`, two requests": [*check, chat, "--baseline-request", old, "--request", new],
            "`check`, several workloads against one": [*check, product, "--baseline", chat],
        }
        timed = time_commands(commands, int(rounds))
    print("| Command | Median | Of importing pandas |\n|---|---:|---:|")
    for name, found in timed.items():
        print(f"| {name} | {found.seconds * 1000:.0f} ms | {found.seconds / timed['`import pandas`'].seconds:.2f} |")
