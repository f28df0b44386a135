"""How soon a link opens, in the app and in the standalone file, beside a bare Streamlit app's first paint.

Each try has a new browser profile with nothing cached, and a server that has answered before. Times run from the start of
the navigation, inside the page, to the moment that the text is in it.
- On screen: the headline of the scenario.
- Live: the headline for a value that is typed as soon as its box is there.
"""

import tempfile
from pathlib import Path
from statistics import median

from tests.browser import chromium, serve
from tests.helpers import command

_WATCH = """window.seen = [];
new MutationObserver(() => {
  const said = document.querySelector("h1, [data-testid=stMetricValue]")?.firstChild?.textContent;
  if (said && said !== seen.at(-1)?.said) seen.push({said, at: performance.now()});
  const box = document.querySelector("#box-prefix_tokens");
  if (!box || !seen.length || window.isTyped) return;
  window.isTyped = setTimeout(() => {
    box.value = "12345";
    for (const type of ["input", "change"]) box.dispatchEvent(new Event(type, {bubbles: true}));
  });
}).observe(document, {subtree: true, childList: true, characterData: true});"""
BARE_APP = Path(__file__).parent / "bare" / "app.py"
LINK = "?model=claude-opus-5&prefix_tokens=18k&history_tokens=1200&calls_per_task=40&tasks_per_day=300&pause_share=0.1"


def _open(browser, url, headlines):
    page = browser.new_context(viewport={"width": 1440, "height": 900}).new_page()
    page.add_init_script(_WATCH)
    page.goto(url, wait_until="commit")
    page.wait_for_function(f"window.seen?.length >= {headlines}", polling=250)
    times = page.evaluate("seen.map(({at}) => at)")
    page.context.close()
    return times[0], times[headlines - 1]


def standalone_file(folder):
    path = Path(folder) / "calculator.html"
    assert command("standalone", "-o", path).status == 0
    return path


def main(rounds=7):
    with (
        tempfile.TemporaryDirectory() as folder,
        serve() as ours,
        serve(BARE_APP) as bare,
        chromium() as browser,
    ):
        file = standalone_file(folder)
        cases = {
            "Bare app": (bare.url, 1),
            "The app": (ours.url + LINK, 2),
            "The file, on its own scenario": (file.as_uri(), 2),
            "The file, on another link": (file.as_uri() + LINK, 2),
        }
        samples = {name: [] for name in cases}
        for _ in range(int(rounds) + 1):
            for name, case in cases.items():
                samples[name].append(_open(browser, *case))
        print(f"The file is {file.stat().st_size / 1e6:.1f} MB.\n")
    middles = {name: list(map(median, zip(*times[1:], strict=True))) for name, times in samples.items()}
    peer, _ = middles["Bare app"]
    print("| Opened | On screen | × bare | Live | × bare |\n|---|---:|---:|---:|---:|")
    for name, times in middles.items():
        print(f"| {name} |", *(f"{ms / 1000:.2f} s | {ms / peer:.2f} |" for ms in times))
