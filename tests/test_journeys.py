"""A few journeys in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.browser import drag, open_page, serve

expect.set_options(timeout=60_000)
AGENT = "?model=claude-opus-5&priced_on=2027-01-02&prefix_tokens=6000&calls_per_task=12&tasks_per_day=200000&period=day"


@pytest.fixture(scope="module")
def server(browser):
    with serve() as running:
        yield running


def main(page):
    return page.get_by_test_id("stMain")


def type_into(page, name, text):
    box = page.locator(f".st-key-box_{name} input")
    box.fill(text)
    box.press("Enter")


def test_slide_copy_the_link_and_open_it_on_a_fresh_server(browser, server):
    page = open_page(browser, server.url + AGENT, permissions=["clipboard-read", "clipboard-write"])
    expect(main(page)).to_contain_text("$72,000.00")
    drag(page, page.locator(".st-key-slider_prefix_tokens"), 21 / 41)
    expect(page.locator(".st-key-box_prefix_tokens input")).to_have_value("10,000")
    expect(main(page)).to_contain_text("$120,000")  # 10,000 tokens × 2.4 million calls × $5
    page.wait_for_url("**prefix_tokens=10000**")
    page.get_by_role("button", name="Copy link").click()
    expect(main(page)).to_contain_text("Copied")
    link = page.evaluate("navigator.clipboard.readText()")
    page.reload()
    expect(main(page)).to_contain_text("$120,000")
    with serve() as fresh:
        expect(main(open_page(browser, link.replace(server.url, fresh.url)))).to_contain_text("$120,000")


def test_back_restores_the_earlier_scenario(browser, server):
    page = open_page(browser, server.url + AGENT)
    page.wait_for_url("**version=1**")
    type_into(page, "prefix_tokens", "3k")
    page.wait_for_url("**prefix_tokens=3000**")
    page.go_back()
    expect(main(page)).to_contain_text("$72,000.00")


def test_the_answer_fits_the_first_screen(browser, server):
    page = open_page(browser, server.url)
    expect(page.get_by_test_id("stVegaLiteChart").first).to_contain_text("5m pays from 21.7%")
    facts = page.locator(".cc-facts").first.bounding_box()
    assert facts["y"] + facts["height"] < 900
