"""How soon the page follows a slider, beside a bare Streamlit app in the same browser.

Times are taken inside the page, up to the end of the browser's next painted frame.
- First move: from the first move of a drag, with no rest on the slider before it, to the new headline and what comes with it.
- Press: the same from a press on the track, which moves the thumb there at once.
- Released: from letting go straight after a move, until every stage of the answer is drawn, charts included.
- Tracks: from letting go until every slider on show has its track again. They are priced once the page is at rest.
"""

import re
import tempfile
from statistics import median

from benchmarks.opening import BARE_APP, standalone_file
from cachecost.ui import sources
from tests.browser import chromium, open_page, point_at, serve, track

ROUNDS, DRAGS = 3, 7
LARGEST = "model=gpt-5.5&prefix_tokens=500000&history_tokens=40&calls_per_task=10000&tasks_per_day=1e9&prefixes=1e9&pause_share=0.1"
CODING = "model=claude-opus-5&prefix_tokens=18k&history_tokens=1200&calls_per_task=40&tasks_per_day=300&pause_share=0.1"
CHAT = sources.example("chat-product").query()
CASES = {
    "Calculator": ("", "prefix_tokens"),
    "Calculator, chat product": (f"?{CHAT}", "prefix_tokens"),
    "Calculator, a block of a retrieval prompt": (f"?{sources.example('retrieval').query()}", "block2.tokens"),
    "Calculator, coding agent, chart by traffic": (f"?{CODING}&tasks_per_day=30&axis=tasks_per_day", "tasks_per_day"),
    "Calculator, two ranges": (f"?{CODING}&tasks_per_day=200..500&calls_per_task=20..60", "prefix_tokens"),
    "Calculator, largest inputs": (f"?{LARGEST}", "prefix_tokens"),
    "Calculator, largest inputs on a timeline": (
        f"?{LARGEST}&model=claude-opus-5&burst_every=1m&fan_out=100k&prefixes=1k&tasks_per_day=30",
        "tasks_per_day",
    ),
    "Agent loop": (f"agent_loop?{CODING}", "prefix_tokens"),
    "Prompt layout": (f"layout?{CHAT}", "prefix_tokens"),
    "Models": (f"models?{CHAT}", "prefix_tokens"),
}
IN_THE_FILE = ("Calculator", "Calculator, chat product", "Agent loop", "Prompt layout", "Models")

_WATCH = """() => {
  const main = document.querySelector('[data-testid=stMain], main');
  for (const type of ['pointerdown', 'pointermove', 'pointerup']) {
    addEventListener(type, () => { window.times = {start: performance.now(), first: 0, last: 0} }, true);
  }
  const afterPaint = done => requestAnimationFrame(() => {
    const {port1, port2} = new MessageChannel();
    port1.onmessage = done;
    port2.postMessage(0);
  });
  const note = (times = window.times) => times && afterPaint(() => {
    times.last = performance.now() - times.start;
    times.first ||= times.last;
  });
  const unseen = ({attributeName}) => ['data-stale', 'class', 'aria-busy'].includes(attributeName);
  new MutationObserver(changes => changes.every(unseen) || note())
    .observe(main, {subtree: true, childList: true, characterData: true, attributes: true});
}"""
_AT_REST = """() => !document.querySelector('[data-test-script-state]:not([data-test-script-state=notRunning]), [aria-busy=true]')
  && times.last && performance.now() - times.start - times.last > 350 && times.last"""
_TRACKS = """() => [...document.querySelectorAll('.cc-slider:not(.off) .pending')].every(slider => !slider.checkVisibility())
  && performance.now() - times.start"""


def _share(number):
    return 0.32 + number * 0.382 % 1 * 0.4


def _opened(browser, url, ready):
    page = open_page(browser, url)
    page.set_default_timeout(180_000)
    page.wait_for_selector(ready)
    page.wait_for_selector("#starting", state="detached")
    page.wait_for_timeout(3000)
    page.evaluate(_WATCH)
    return page


def measure_bare(browser, url, first_drag):
    page, samples = _opened(browser, url, "[data-testid=stMetricValue]"), []
    for number in range(first_drag, first_drag + DRAGS + 1):
        point_at(page, page.locator("div:has(> div > input[type=range])"), 0.5)
        page.mouse.down()
        point_at(page, page.locator("[data-testid=stSlider] [role=group]"), _share(number), steps=3)
        page.wait_for_timeout(60)
        page.mouse.up()
        samples.append({"released": page.wait_for_function(_AT_REST, polling=100).json_value()})
    page.context.close()
    return samples[1:]  # the first drag warms up


def _first_answer(page):
    page.wait_for_timeout(300)
    return page.wait_for_function("times.first").json_value()


def _released_at(page, name, share):
    point_at(page, track(page, name), share)
    page.mouse.up()
    return page.wait_for_function(_AT_REST, polling=100).json_value()


def measure(browser, url, name, first_drag):
    """Each gesture starts while the tracks of the one before are still being priced."""
    page, samples = _opened(browser, url, ".cc-verdict"), []
    for number in range(first_drag, first_drag + DRAGS + 1):
        share, times = _share(number), {}
        point_at(page, track(page, name), share)
        page.mouse.down()
        times["press"] = _first_answer(page)
        _released_at(page, name, share - 0.1)
        page.mouse.down()  # on the thumb
        point_at(page, track(page, name), share + 0.05)
        times["first move"] = _first_answer(page)
        times["released"] = _released_at(page, name, share + 0.1)
        if number == first_drag + DRAGS:
            times["tracks"] = page.wait_for_function(_TRACKS, polling=50).json_value()
        samples.append(times)
    page.context.close()
    return samples[1:]


def _in_file(file, path):
    page, mark, link = path.partition("?")
    return f"{file.as_uri()}{mark}{link}#{page}"


def main(only="", rounds=ROUNDS):
    """`only` is a regular expression for the names of the cases."""
    with tempfile.TemporaryDirectory() as folder, serve() as ours, serve(BARE_APP) as bare, chromium() as browser:
        cases = {name: (ours.url + path, slider) for name, (path, slider) in CASES.items() if re.search(only, name)}
        if in_file := [name for name in IN_THE_FILE if re.search(only, f"File: {name}")]:
            file = standalone_file(folder)
            cases |= {f"File: {name}": (_in_file(file, CASES[name][0]), CASES[name][1]) for name in in_file}
        samples = {name: [] for name in ["Bare app", *cases]}
        for first in range(0, int(rounds) * (DRAGS + 1), DRAGS + 1):
            samples["Bare app"] += measure_bare(browser, bare.url, first)
            for name, (url, slider) in cases.items():
                samples[name] += measure(browser, url, slider, first)

    def middle(name, key):
        values = [times[key] for times in samples[name] if key in times]
        return median(values) if values else None

    peer = middle("Bare app", "released")
    print("| Page | First move | × bare | Press | × bare | Released | × bare | Tracks |\n|---|" + "---:|" * 7)
    for name in samples:
        *answers, tracks = (middle(name, key) for key in ("first move", "press", "released", "tracks"))
        cells = [f"{ms:.0f} ms | {ms / peer:.2f}" if ms else "– | –" for ms in answers]
        print(f"| {name} | {' | '.join(cells)} | {f'{tracks / 1000:.1f} s' if tracks else '–'} |")
