"""The server's memory over 5,000 reruns, each with a new scenario. Linux only."""

import re
from pathlib import Path

from tests.browser import chromium, open_page, serve

RERUNS, EVERY = 5000, 500
# Typed inside the page, since a round trip to the driver would take longer than the rerun.
_TYPE_VALUES = """async ([first, count]) => {
  const box = document.querySelector('.st-key-box_tasks_per_day input');
  const set = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value').set;
  const wait = milliseconds => new Promise(done => setTimeout(done, milliseconds));
  for (let value = first; value < first + count; value++) {
    for (let tick = 0; !location.search.includes(`tasks_per_day=${value}`); tick++) {
      if (tick % 600 == 0) {  // again after three seconds, should a busy browser have missed the keystroke
        box.focus(); set.call(box, ''); box.dispatchEvent(new Event('input', {bubbles: true}));
        set.call(box, value.toLocaleString('en')); box.dispatchEvent(new Event('input', {bubbles: true}));
        await wait(5);
        box.blur();
      }
      await wait(5);
    }
  }
}"""


def main(reruns=RERUNS):
    print("| Reruns | Server memory |\n|---:|---:|")
    with serve() as server, chromium() as browser:
        page = open_page(browser, server.url)
        page.wait_for_url("**version=1**")
        page.wait_for_selector(".st-key-box_tasks_per_day input")
        for done in range(EVERY, int(reruns) + 1, EVERY):
            page.evaluate(_TYPE_VALUES, [10_000 + done, EVERY])
            kilobytes = re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[1]
            print(f"| {done:,} | {int(kilobytes) / 1000:.0f} MB |", flush=True)
