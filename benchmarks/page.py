"""Slider release to new verdict, and to everything drawn, beside a bare Streamlit app in the same browser."""

from pathlib import Path
from statistics import median

from tests.browser import chromium, drag, open_page, serve

ROUNDS, DRAGS = 3, 7
LARGEST = "model=gpt-5.5&prefix_tokens=500000&history_tokens=40&calls_per_task=10000&tasks_per_day=1e9&prefixes=1e9&pause_share=0.1"
CODING = "model=claude-opus-5&prefix_tokens=18k&history_tokens=1200&calls_per_task=40&tasks_per_day=300&pause_share=0.1"
CASES = {
    "Calculator": ("", "prefix_tokens"),
    "Calculator, coding agent, chart by traffic": (f"?{CODING}&tasks_per_day=30&axis=tasks_per_day", "tasks_per_day"),
    "Calculator, largest inputs": (f"?{LARGEST}", "prefix_tokens"),
    "Calculator, largest inputs on a timeline": (
        f"?{LARGEST}&model=claude-opus-5&burst_every=1m&fan_out=100k&prefixes=1k&tasks_per_day=30",
        "tasks_per_day",
    ),
    "Agent loop": (f"agent_loop?{CODING}", "prefix_tokens"),
    "Prompt layout": ("layout", "prefix_tokens"),
    "Models": ("models", "prefix_tokens"),
}

# Times are taken inside the page, from pointerup to the frame after each change.
_WATCH = """answer => {
  const main = document.querySelector('[data-testid=stMain]'), text = () => main.querySelector(answer)?.textContent;
  document.addEventListener('pointerup', () => { window.times = {start: performance.now(), was: text()} }, true);
  // A grid keeps a hidden copy of its cells inside its canvas, for screen readers, and fills it late.
  const unseen = change => ['data-stale', 'class'].includes(change.attributeName)
    || (change.target.closest ? change.target : change.target.parentElement)?.closest('canvas');
  new MutationObserver(changes => {
    const times = window.times;
    if (!times || changes.every(unseen)) return;
    const changed = text() !== times.was;
    requestAnimationFrame(() => {
      times.drawn = performance.now() - times.start;
      if (changed) times.verdict ??= times.drawn;
    });
  }).observe(main, {subtree: true, childList: true, characterData: true, attributes: true});
}"""
_SETTLED = """() => window.times?.verdict && performance.now() - times.start - times.drawn > 350
  && document.querySelector('[data-test-script-state=notRunning]') && times"""


def measure(browser, url, slider, answer, first_drag):
    page = open_page(browser, url)
    page.wait_for_selector(answer)
    page.wait_for_selector(slider)
    page.wait_for_timeout(2000)
    page.evaluate(_WATCH, answer)
    found = []
    for number in range(first_drag, first_drag + DRAGS + 1):
        drag(page, page.locator(slider), 0.32 + number * 0.382 % 1 * 0.5)
        found.append(page.wait_for_function(_SETTLED, polling=100).json_value())
    page.context.close()
    return found[1:]  # the first drag warms up


def main(only=""):
    cases = {name: case for name, case in CASES.items() if only in name}
    samples = {name: [] for name in ["Bare app", *cases]}
    with serve() as ours, serve(Path(__file__).parent / "bare" / "app.py") as bare, chromium() as browser:
        for first in range(0, ROUNDS * (DRAGS + 1), DRAGS + 1):
            samples["Bare app"] += measure(
                browser, bare.url, "[data-testid=stSlider]", "[data-testid=stMetricValue]", first
            )
            for name, (path, slider) in cases.items():
                samples[name] += measure(browser, ours.url + path, f".st-key-slider_{slider}", ".cc-verdict", first)
    peer = median(times["verdict"] for times in samples["Bare app"])
    print("| Page | To verdict | × bare | To everything drawn | × bare |\n|---|---:|---:|---:|---:|")
    for name, found in samples.items():
        verdict, drawn = (median(times[key] for times in found) for key in ("verdict", "drawn"))
        print(f"| {name} | {verdict:.0f} ms | {verdict / peer:.2f} | {drawn:.0f} ms | {drawn / peer:.2f} |")
