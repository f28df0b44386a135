import os
import re
import shlex
import subprocess
import sys

import pytest
import yaml
from pytest import approx

from tests.browser import ROOT
from tests.helpers import DAY, command
from tests.request_bodies import MANUAL, POLICY, anthropic, saved

# 30,000 calls a month, none cached, at $5 a million: each 1,000 tokens cost $150.
UNCACHED = f"model: claude-opus-5\npriced_on: {DAY}\ncalls_per_task: 1\ntasks_per_day: 1000\ncaching: off\n"
TRAFFIC = f"priced_on: {DAY}\ncalls_per_task: 1\ntasks_per_day: 20000\n"
MANUAL_PAGE = (ROOT / "docs" / "requests.md").read_text(encoding="utf-8")


@pytest.fixture
def rise(tmp_path):
    old, new = saved(tmp_path, old=f"{UNCACHED}prefix_tokens: 10000", new=f"{UNCACHED}prefix_tokens: 14000")
    return ["check", new, "--baseline", old]


@pytest.mark.parametrize(
    ("limits", "status"),
    [
        ([], 0),
        (["--max-increase", "39%"], 1),
        (["--max-increase", "0.4"], 0),
        (["--max-increase", "0"], 1),
        (["--max-increase", "150%"], 0),
        (["--max-monthly", "$2,100"], 0),
        (["--max-monthly", "2k", "--max-increase", "50%"], 1),
        (["--max-increase", "5"], 2),
        (["--max-increase", ""], 2),
        (["--max-monthly", "lots"], 2),
    ],
)
def test_a_rise_from_1500_to_2100(rise, limits, status):
    assert command(*rise, *limits).status == status


def test_it_prints_before_and_after_as_markdown(rise):
    out = command(*rise, "--max-increase", "5%").out
    assert out.startswith(
        r"**Cost check failed: the bill rises by 40%, over the limit of a 5% rise.** The change adds \$600"
    )
    assert r"| **Bill** | **\$1,500** | **\$2,100** |" in out
    found = command(*rise, "--json").json
    assert (found["before"], found["after"], found["increase"], found["passed"]) == (1500, 2100, 0.4, True)


def test_a_rise_needs_a_baseline_and_a_ceiling_does_not(rise):
    assert "needs something to compare with" in command(*rise[:2], "--max-increase", "5%").err
    assert [command(*rise[:2], "--max-monthly", most).status for most in (2000, 3000)] == [1, 0]


def test_a_rise_from_nothing_fails(rise):
    rise[3].write_text(f"{UNCACHED}prefix_tokens: 0")
    assert command(*rise, "--max-increase", "500%").status == 1


def test_uncached_tokens_that_pass_diff_fail_check(tmp_path):
    scenario, old, new = saved(tmp_path, s=TRAFFIC, old=anthropic(), new=anthropic(turns=[MANUAL]))
    assert command("diff", old, new, "--prefix-only").status == 0
    found = command("check", scenario, "--baseline-request", old, "--request", new, "--max-increase", "5%", "--json")
    added = [command("diff", each, each, "--json").json["estimated_tokens"]["total"] for each in (old, new)]
    assert found.status == 1
    assert found.json["after"] - found.json["before"] == approx((added[1] - added[0]) * 600_000 * 5e-6, rel=0.001)
    assert found.json["after"] == command("estimate", scenario, "--request", new, "--json").json["per_month"]["cached"]


def test_a_new_timestamp_fails_and_no_prompt_text_is_printed(tmp_path):
    stamped = anthropic(f"Secret. Current time: 2027-01-02 10:00:01\n{POLICY}")
    scenario, old, new = saved(tmp_path, s=TRAFFIC, old=anthropic(), new=stamped)
    arguments = ["check", scenario, "--baseline-request", old, "--request", new, "--max-increase", "5%"]
    ran = command(*arguments)
    assert (ran.status, "A timestamp in system" in ran.out, "Secret" in ran.out, "10:00" in ran.out) == (
        1,
        True,
        False,
        False,
    )
    assert command(*arguments, "--fixed-text").status == 0


def test_workloads_are_summed_and_a_request_names_its_own(tmp_path):
    both = f"{UNCACHED}workloads:\n  chat: {{prefix_tokens: 10000}}\n  search: {{prefix_tokens: 2000}}\n"
    old, new, text = saved(tmp_path, old=both, new=both.replace("2000", "5000"), text=POLICY)
    assert command("check", new, "--baseline", old, "--json").json["increase"] == 0.25
    assert r"| search | \$300 | \$750 |" in command("check", new, "--baseline", old).out
    assert "must be one of “chat”, “search”" in command("check", old, "--request", text).err
    found = command("check", old, "--request", text, "--reported-tokens", "4000", "--workload", "search", "--json")
    assert found.json["after"] == 2100


def test_check_loads_no_heavy_library(tmp_path):
    scenario, body = saved(tmp_path, s=TRAFFIC, body=anthropic())
    arguments = [ROOT / "cli.py", "check", scenario, "--request", body, "--baseline-request", body]
    ran = subprocess.run([sys.executable, "-X", "importtime", *arguments], capture_output=True, text=True, check=True)
    assert not re.search(r"\| +(pandas|numpy|streamlit|altair|jinja2)$", ran.stderr, re.MULTILINE)


class Project:
    """A user's repository, as the manual's examples expect it, with `cachecost` on the path."""

    def __init__(self, folder):
        self.folder, commands = folder / "project", folder / "bin"
        self.folder.mkdir()
        commands.mkdir()
        for name, words in {"python": [sys.executable], "cachecost": [sys.executable, str(ROOT / "cli.py")]}.items():
            (commands / name).write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
            (commands / name).chmod(0o755)
        self.environment = os.environ | {"PATH": f"{commands}{os.pathsep}{os.environ['PATH']}"}
        saved(self.folder, **{"cost.yaml": TRAFFIC, "accepted-request.json": anthropic()})
        self.send("")

    def send(self, ahead_of_the_question):
        (self.folder / "build_request.py").write_text(
            f"import json\n\ndef build_request(question):\n    body = {anthropic()!r}\n"
            f"    body['messages'][0]['content'] = {ahead_of_the_question!r} + question\n    return body\n\n"
            "if __name__ == '__main__':\n    print(json.dumps(build_request('Hello')))\n"
        )

    def run(self, script, **variables):
        shell = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script]  # as GitHub runs `shell: bash`
        return subprocess.run(shell, cwd=self.folder, env=self.environment | variables, capture_output=True, text=True)


def example(language):
    return re.search(rf"```{language}\n(.*?)```", MANUAL_PAGE, re.DOTALL)[1]


def test_the_manuals_ci_job(tmp_path):
    project, step = Project(tmp_path), yaml.safe_load(example("yaml"))["jobs"]["cost"]["steps"][-1]
    assert step["shell"] == "bash"
    commit = "git -c user.name=a -c user.email=a@example.com -c commit.gpgsign=false commit -qm base"
    project.run(
        f"git init -q && git add . && {commit} && git update-ref refs/remotes/origin/main HEAD"
    ).check_returncode()
    for added, status, word in (("Please. ", 0, "passed"), (MANUAL, 1, "failed")):
        project.send(added)
        (scratch := tmp_path / word).mkdir()
        summary = scratch / "summary.md"
        ran = project.run(
            step["run"], RUNNER_TEMP=str(scratch), GITHUB_BASE_REF="main", GITHUB_STEP_SUMMARY=str(summary)
        )
        assert ran.returncode == status, ran.stderr
        assert summary.read_text(encoding="utf-8").startswith(f"**Cost check {word}")


def test_the_manuals_pytest_example(tmp_path):
    project = Project(tmp_path)
    (project.folder / "test_cost.py").write_text(example("python"))
    for added, status, said in (("", 0, "1 passed"), (MANUAL, 1, "Cost check failed")):
        project.send(added)
        ran = project.run("python -m pytest -q", PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
        assert (ran.returncode, said in ran.stdout) == (status, True), ran.stdout
