"""Oversized and hostile files are refused by a process that may take only so much memory and processor time."""

import gzip
import subprocess
import sys

import pytest

from tests.browser import ROOT

resource = pytest.importorskip("resource")

ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 30))
HOSTILE = {
    "aliases": ("estimate", lambda: ALIASES.encode(), "expands to more than"),
    "large scenario": ("estimate", lambda: b"a: " + b"x" * 50_000_000, "larger than the limit"),
    "deep request": ("diff", lambda: b'{"input":' + b"[" * 5_000_000, "nested"),
    "request of tiny values": ("diff", lambda: b'{"input": [' + b"{}," * 10_000_000 + b"{}]}", "values in one piece"),
    "log of tiny values": ("audit", lambda: b"[" + b"{}," * 20_000_000 + b"{}]", "no usage in its first"),
    "deep log": ("audit", lambda: b'{"a":' * 5_000_000, "nested too deeply"),
    "gzip bomb": (
        "audit",
        lambda: gzip.compress(b'{"a": 1}\n') + gzip.compress(b" " * 50_000_000) * 100,
        "expands more than",
    ),
    "endless junk": ("audit", lambda: b'{"a": 1}\n' + b"junk\n" * 10_000_000, "no usage in its first"),
    "too many rows": ("audit", lambda: b"input,output\n" + b"1,1\n" * 5_000_001, "more than 5,000,000 rows"),
}


def cap_the_process():
    resource.setrlimit(resource.RLIMIT_DATA, (500_000_000, 500_000_000))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


@pytest.mark.parametrize("name", HOSTILE)
def test_refused_under_a_cap(name, tmp_path):
    command, make, message = HOSTILE[name]
    (tmp_path / "file").write_bytes(make())
    files = [tmp_path / "file"] * (2 if command == "diff" else 1)
    ran = subprocess.run(
        [sys.executable, ROOT / "cli.py", command, *files], capture_output=True, text=True, preexec_fn=cap_the_process
    )
    assert (ran.returncode, message in ran.stderr) == (2, True), ran.stderr[-500:]
