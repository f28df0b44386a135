"""The server's memory around two large uploads, until two minutes after their tabs close. Linux only."""

import re
import tempfile
import time
from pathlib import Path

from tests.browser import chromium, open_page, serve
from tests.logs import log

CALLS = 560_000  # about 28 MB


def upload(browser, url, path):
    page = open_page(browser, f"{url}usage")
    page.get_by_text("Try the simulated sample log").wait_for()
    page.wait_for_timeout(1000)
    page.locator("input[type=file]").first.set_input_files(path)
    page.get_by_text("What this bill is for").wait_for(timeout=300_000)
    return page


def main():
    with tempfile.TemporaryDirectory() as folder, serve() as server, chromium() as browser:

        def report(moment):
            kilobytes = re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[1]
            print(f"| {moment} | {int(kilobytes) / 1000:.0f} MB |", flush=True)

        small, large = Path(folder, "small.csv"), Path(folder, "large.csv")
        for path, calls in ((small, 100), (large, CALLS)):
            path.write_text(log(*((call, f"claude-opus-5,100,9000,500,task{call // 8},p") for call in range(calls))))
        print("| When | Server memory |\n|---|---:|")
        upload(browser, server.url, small).context.close()
        report("After a small upload, which loads the libraries")
        pages = [upload(browser, server.url, large) for _ in range(2)]
        report(f"With two uploads of {large.stat().st_size / 1e6:.0f} MB open")
        for page in pages:
            page.context.close()
        time.sleep(120)
        report("Two minutes after they closed, with no other visitor")
