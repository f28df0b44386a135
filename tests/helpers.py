import contextlib
import html
import io
import json
import re
from datetime import date
from typing import NamedTuple

from streamlit.testing.v1 import AppTest

from cachecost import cli
from cachecost.model import Scenario, estimate, load_catalog
from cachecost.model.audit.audit import audit
from cachecost.readers.logs import combined, read_stream
from tests.browser import ROOT

CATALOG = load_catalog()
DAY = "2027-01-02"
JOB = {
    "prefix_tokens": 6000,
    "volatile_tokens": 400,
    "output_tokens": 200,
    "calls_per_task": 12,
    "tasks_per_day": 24,
    "active_hours": 8,
    "burst_every": "20m",
}
AGENT = {"prefix_tokens": 6000, "calls_per_task": 12, "tasks_per_day": 200_000}
CODING = {
    "prefix_tokens": 18_000,
    "history_tokens": 1200,
    "calls_per_task": 40,
    "tasks_per_day": 300,
    "call_gap": "7s",
    "pause_share": 0.1,
}
COLD_TASK = {"tasks_per_day": 1, "burst_every": "24h"}


def scenario(**inputs):
    return Scenario(
        **{
            "model": "claude-opus-5",
            "priced_on": DAY,
            "prefix_tokens": 6000,
            "calls_per_task": 1,
            "tasks_per_day": 1000,
        }
        | inputs
    )


def priced(**inputs):
    return estimate(scenario(**inputs), CATALOG)


def audited(data):
    stream = io.BytesIO(data.encode() if isinstance(data, str) else data)
    return audit(combined(read_stream(stream, "log")), CATALOG, date.fromisoformat(DAY))


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert not self.err
        return json.loads(self.out)


def command(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = cli.main([str(argument) for argument in arguments])
    return Ran(status, out.getvalue(), err.getvalue())


def open_app(page=None, /, **query):
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=60)
    app.query_params.update(query)
    app.run()
    if page:
        app.switch_page(f"pages/{page}.py").run()
    assert not app.exception
    return app


def open_scenario(page=None, /, **inputs):
    extra = {name: inputs.pop(name) for name in list(inputs) if name not in Scenario.fields()}
    return open_app(page, **scenario(**inputs).as_text() | extra)


def page_text(app):
    assert not app.exception
    bodies = [element.proto.body for element in app.get("html")]
    return " ".join(
        html.unescape(re.sub(r"<(style|script)>.*?</\1>|<[^>]+>", " ", " ".join(bodies), flags=re.DOTALL)).split()
    )
