"""`cachecost audit` beside ccusage, on 500 MB of Claude Code logs. Set CCUSAGE to its executable."""

import json
import os
import random
import shutil
import sys
import tempfile
import uuid
from datetime import UTC, datetime
from functools import partial
from itertools import cycle
from pathlib import Path

from benchmarks.timing import time_commands
from tests.browser import ROOT

# Bytes of text in a tool result, and bytes in a file. Logs with their text kept have far fewer calls per byte.
CASES = {
    "text kept, 2 MB files": (6000, 2e6),
    "text emptied, 0.5 MB files": (0, 5e5),
    "text emptied, one file": (0, 1e12),
}
_TEXT = 'def total(rows):\n    return sum(row["cost"] for row in rows)  # → dollars\n' * 400


def session_lines(rng, text_bytes):
    def new_id():
        return str(uuid.UUID(int=rng.getrandbits(128)))

    session, time, cached = new_id(), 1.78e9 + rng.uniform(0, 5e6), 0

    def line(kind, message, **more):
        stamp = datetime.fromtimestamp(time, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        fields = {
            "parentUuid": new_id(),
            "isSidechain": False,
            "userType": "external",
            "cwd": "/project",
            "sessionId": session,
            "version": "2.1.199",
        }
        return (
            json.dumps(
                fields | {"message": message, **more, "type": kind, "uuid": new_id(), "timestamp": stamp},
                separators=(",", ":"),
            )
            + "\n"
        )

    for _ in range(rng.randint(10, 150)):
        gap = rng.lognormvariate(5, 1.6) if rng.random() < 0.1 else rng.uniform(1, 9)
        time += gap
        yield line(
            "user",
            {"role": "user", "content": [{"type": "tool_result", "content": _TEXT[: rng.randint(0, 2 * text_bytes)]}]},
        )
        read = cached if gap < 300 else 0
        cached = (cached or 18_000) + rng.randint(100, 2000)
        split = {"ephemeral_5m_input_tokens": cached - read, "ephemeral_1h_input_tokens": 0}
        usage = {
            "input_tokens": 3,
            "cache_creation_input_tokens": cached - read,
            "cache_read_input_tokens": read,
            "cache_creation": split,
            "service_tier": "standard",
        }
        message, request, blocks = (
            {"model": "claude-opus-4-6", "id": f"msg_{new_id()}", "role": "assistant"},
            f"req_{new_id()}",
            rng.randint(1, 3),
        )
        for block in range(blocks):
            time += 1
            content = [{"type": "text", "text": _TEXT[: text_bytes // 10]}]
            yield line(
                "assistant",
                message | {"content": content, "usage": usage | {"output_tokens": 300 if block == blocks - 1 else 8}},
                requestId=request,
            )


def write_logs(folder, megabytes, text_bytes, file_bytes):
    rng, written, number = random.Random(0), 0, 0
    folder.mkdir(parents=True)
    while written < megabytes * 1e6:
        number += 1
        with (folder / f"{number}.jsonl").open("w") as file:
            while file.tell() < min(file_bytes, megabytes * 1e6 - written):
                file.writelines(session_lines(rng, text_bytes))
            written += file.tell()


def copy_logs(folder, megabytes, originals):
    """Real logs over and over, each copy with ids of its own."""
    folder.mkdir(parents=True)
    written = 0
    for number, text in enumerate(cycle([path.read_bytes() for path in sorted(originals.glob("*.jsonl"))])):
        if written >= megabytes * 1e6:
            return
        for start in (b'"msg_', b'"req_', b'"sessionId":"'):
            text = text.replace(start, b"%s%d" % (start, number))
        written += (folder / f"{number}.jsonl").write_bytes(text)


def main(megabytes=500):
    peer = os.environ.get("CCUSAGE") or shutil.which("ccusage")
    print("| Logs | cachecost | ccusage | × ccusage | Largest process |\n|---|---:|---:|---:|---:|")
    writers = {
        f"Made up, {name}": partial(write_logs, text_bytes=text, file_bytes=size)
        for name, (text, size) in CASES.items()
    }
    if reference := os.environ.get("CACHECOST_REFERENCE_DATA"):
        writers["Public logs, text emptied, copied"] = partial(
            copy_logs, originals=Path(reference, "data", "logs", "claude_code")
        )
    for name, write in writers.items():
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as empty_home:
            write(Path(folder, "projects", "bench"), float(megabytes))
            commands = {"ours": [sys.executable, ROOT / "cli.py", "audit", folder, "--json"]}
            if peer:
                commands["peer"] = [peer, "claude", "daily", "--offline", "--json"]
            found = time_commands(
                commands, 3, {"PATH": os.environ["PATH"], "HOME": empty_home, "CLAUDE_CONFIG_DIR": folder}
            )
        ours = found["ours"]
        theirs = (
            f"{found['peer'].seconds:.2f} s | {ours.seconds / found['peer'].seconds:.2f}"
            if peer
            else "not installed | –"
        )
        print(f"| {name} | {ours.seconds:.2f} s | {theirs} | {ours.megabytes:.0f} MB |")
