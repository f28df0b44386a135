"""A few journeys in a real browser."""

import pytest
from playwright.sync_api import expect

from cachecost.ui.sources import SAMPLE_LOG
from tests.browser import drag, open_page, serve

expect.set_options(timeout=60_000)
AGENT = "?model=claude-opus-5&priced_on=2027-01-02&prefix_tokens=6000&calls_per_task=12&tasks_per_day=200000&period=day"


@pytest.fixture(scope="module")
def server(browser):
    with serve() as running:
        yield running


@pytest.fixture(autouse=True)
def close_pages(browser):
    yield
    for context in browser.contexts:
        context.close()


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


@pytest.mark.parametrize(
    ("path", "expected"), [("layout", "costs you $82,860 a day"), ("models", "Claude Opus 5 costs $7,200")]
)
def test_a_link_to_any_page_works_on_a_fresh_server(browser, path, expected):
    with serve() as fresh:
        page = open_page(browser, fresh.url + path + AGENT)
        expect(main(page)).to_contain_text(expected)
        expect(page.locator(".st-key-box_prefix_tokens input")).to_have_value("6,000")


def test_every_page_keeps_the_scenario_and_asks_nothing_of_another_host(browser, server):
    page, requested = open_page(browser, "about:blank"), []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(server.url + AGENT)
    type_into(page, "prefix_tokens", "5,897")
    expect(main(page)).to_contain_text("$70,764.00")
    for title, path, expected in [
        ("Agent loop", "agent_loop", "A task of 12 calls"),
        ("Prompt layout", "layout", "where it stands"),
        ("Usage", "usage", "real usage"),
        ("Models", "models", "This workload costs"),
    ]:
        page.get_by_role("link", name=title).click()
        expect(main(page)).to_contain_text(expected)
        page.wait_for_url(f"**/{path}?*prefix_tokens=5897*")
    assert len(requested) > 20
    assert [url for url in requested if not url.startswith((server.url, "data:", "blob:"))] == []


def test_explain_a_bill_then_export_the_fix(browser, server):
    page = open_page(browser, server.url + "usage")
    page.locator(".st-key-usage_files input").set_input_files(SAMPLE_LOG)
    expect(main(page)).to_contain_text("with a known fix is “Expired”")
    page.get_by_role("button", name="Use in calculator").click()
    expect(main(page)).to_contain_text("Fitted to 630 logged calls")
    page.locator(".st-key-pin button:visible").click()
    expect(main(page)).to_contain_text("This scenario is the baseline")
    page.get_by_role("button", name="Apply this advice").click()
    expect(main(page)).to_contain_text("The change saves")
    page.wait_for_url("**before.ttl=5m**")
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as saved:
        page.get_by_role("button", name="Scenario YAML").click()
    with page.expect_download() as card:
        page.get_by_role("button", name="Card SVG").click()
    headline = page.locator(".cc-verdict h1").inner_text()
    assert headline in card.value.path().read_text(encoding="utf-8")

    other = open_page(browser, server.url)
    other.get_by_text("Open a scenario file").click()
    other.locator(".st-key-scenario_file input").set_input_files(
        {"name": "s.yaml", "mimeType": "text/yaml", "buffer": saved.value.path().read_bytes()}
    )
    expect(main(other)).to_contain_text(headline)


def test_blocks_can_be_edited_one_after_another_by_keyboard(browser, server):
    page = open_page(browser, server.url + "layout" + AGENT, height=1400)
    expect(main(page)).to_contain_text("$82,860 a day")
    page.wait_for_url("**version=1**")
    grid = page.get_by_test_id("stDataFrameResizable")
    expect(grid.locator("canvas").first).to_contain_text("Timestamp")
    grid.click(position={"x": 90, "y": 50})
    expect(grid.get_by_test_id("glide-cell-1-0")).to_be_focused()
    for column in (2, 3):
        page.keyboard.press("ArrowRight")
        expect(grid.get_by_test_id(f"glide-cell-{column}-0")).to_be_focused()
    for block, tokens in ((1, "40"), (2, "3000")):
        expect(grid.get_by_test_id(f"glide-cell-3-{block - 1}")).to_be_focused()
        page.keyboard.press("Enter")
        page.locator(".gdg-input").fill(tokens)
        page.keyboard.press("Enter")
        page.wait_for_url(f"**block{block}.tokens={tokens}**")
    expect(main(page)).to_contain_text("$41,520 a day")  # 3,040 written, against 3,000 read and 40 fresh


def test_twenty_browsers_keep_their_own_scenarios(browser, server):
    pages = [open_page(browser, f"{server.url}{AGENT}&volatile_tokens={number}") for number in range(20)]
    for number, page in enumerate(pages):
        type_into(page, "prefix_tokens", str(1000 + number))
    for number, page in enumerate(pages):
        expect(main(page)).to_contain_text(f"${(1000 + 2 * number) * 12:,}.00")  # 2.4 million calls at $5
