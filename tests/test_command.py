import pytest
from pytest import approx

from tests.browser import ROOT
from tests.helpers import DAY, command

AGENT_FILE = ROOT / "examples" / "high-volume-agent.yaml"


def test_flags_win_over_a_file_or_a_link():
    link = "http://localhost:8501/?version=1&model=claude-opus-5&prefix_tokens=6000&calls_per_task=12&tasks_per_day=200000&hit_rate=0.5"
    for source in (AGENT_FILE, link):
        found = command("estimate", source, "--hit-rate", "99%", "--priced-on", DAY, "--json").json
        assert [found["per_day"][bill] for bill in ("uncached", "cached", "all_reads", "all_writes")] == [
            72_000,
            8_028,
            7_200,
            90_000,
        ]
        assert (found["hit_rate"], found["per_month"]["cached"]) == (0.99, 240_840)
        assert (found["break_even"]["calls"], found["break_even"]["hit_rate"]) == (2, approx(0.21739, abs=1e-5))


def test_it_prints_the_table():
    out = command("estimate", AGENT_FILE, "--priced-on", DAY, "--period", "day").out
    assert out.startswith("Caching saves $64,800 a day")
    assert "$90,000.00" in out


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_scenario_file_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / "s.yaml").write_bytes(
        f"Model: Claude-Opus-5\r\n\r\nPrefix-Tokens: 6,000\r\ncalls_per_task: 12\r\ntasks per day: 200k\r\npriced_on: {DAY}\r\n".encode(
            encoding
        )
    )
    assert command("estimate", tmp_path / "s.yaml", "--json").json["per_day"]["uncached"] == 72_000


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ([AGENT_FILE, "--prefix-tokens", "many"], "prefix_tokens"),
        ([AGENT_FILE, "--model", "opus"], "model"),
        (["--model", "claude-opus-5"], "prefix_tokens: is required"),
        (["missing.yaml"], "missing.yaml"),
        ([AGENT_FILE, "--catalog", "missing.yaml"], "missing.yaml"),
    ],
)
def test_bad_input_exits_2_and_names_the_field(arguments, named):
    ran = command("estimate", *arguments)
    assert (ran.status, ran.out) == (2, "")
    assert named in ran.err
