"""Journeys in a real browser."""

import re
import time
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect

from cachecost.ui.sources import SAMPLE_LOG
from tests.browser import open_page, point_at, serve, track
from tests.helpers import command
from tests.steps import (
    AGENT,
    CLIPBOARD,
    TEN_THOUSAND,
    add,
    box,
    chromium_only,
    opened,
    query,
    type_into,
    wait_for_the_last_stage,
)

pytestmark = pytest.mark.usefixtures("close_pages")
SECOND_CLICK = "button => button.dispatchEvent(new MouseEvent('click', {detail: 2, bubbles: true}))"


@pytest.fixture(scope="module")
def server(browser):
    with serve() as running:
        yield running


def main(page):
    return page.get_by_test_id("stMain")


class Wire:
    """Holds back the page's answers until they are let through, even those that it has given up on."""

    def __init__(self, page):
        self.page = page
        page.evaluate("""() => {
          const real = window.realFetch = fetch;
          window.held = [];
          window.fetch = async (url, {method, body}) => {
            if (body?.startsWith('{"ask":"page"')) await new Promise(resolve => held.push(resolve));
            return real(url, {method, body});
          };
        }""")

    def wait_for(self, count):
        self.page.wait_for_function("count => held.length === count", arg=count)

    def let_one_through(self):
        self.wait_for(1)
        self.page.evaluate("held.shift()()")

    def let_all_through(self):
        self.page.evaluate(
            "() => { window.fetch = realFetch; held.splice(0).reverse().forEach(resolve => resolve()); }"
        )


def test_the_answer_follows_a_drag_which_is_one_step_of_the_history(browser, server):
    page = opened(browser, server.url + AGENT)
    point_at(page, track(page, "prefix_tokens"), 0.2)
    page.mouse.down()
    point_at(page, track(page, "prefix_tokens"), TEN_THOUSAND, steps=8)
    expect(page.locator("h1")).to_contain_text("$12,000 instead of $120,000")
    expect(page.get_by_role("row", name="Uncached $")).to_contain_text("$120,000")
    expect(page.locator(".cc-chart svg")).to_contain_text("Now, 5m: $12,000")
    page.mouse.up()
    page.wait_for_url("**prefix_tokens=10000**")
    page.keyboard.press("ArrowRight")
    page.wait_for_url("**prefix_tokens=12000**")
    expect(page.locator("h1")).to_contain_text("instead of $144,000")
    expect(box(page, "prefix_tokens")).to_have_value("12,000")
    expect(page.locator(".cc-stale, .cc-waiting")).to_have_count(0)
    page.go_back()
    page.go_back()
    expect(box(page, "prefix_tokens")).to_have_value("6,000")


def test_an_answer_for_older_inputs_is_never_shown_and_what_is_out_of_date_is_dimmed(browser, server):
    page = opened(browser, server.url + AGENT)
    verdict, advice = page.locator("[data-part=Verdict]"), page.locator("[data-key=BesideVerdictRecommendation]")
    page.evaluate("""() => {
      window.seen = new Set();
      new MutationObserver(() => seen.add(document.querySelector("h1").textContent.match(/of (\\S+),/)[1]))
        .observe(document.body, {subtree: true, childList: true});
    }""")
    wire = Wire(page)
    type_into(page, "prefix_tokens", "7000")
    type_into(page, "prefix_tokens", "8000")
    expect(verdict).to_have_css("opacity", "0.4")
    wire.let_one_through()  # 7,000, which 8,000 has overtaken
    wire.let_one_through()
    wire.wait_for(1)  # the advice for 8,000
    expect(verdict).to_have_css("opacity", "1")
    expect(advice).to_have_css("opacity", "0.4")

    type_into(page, "prefix_tokens", "9000")  # it does not wait for that advice
    wire.wait_for(2)
    page.go_back()
    wire.let_all_through()
    expect(verdict).to_contain_text("instead of $84,000")
    expect(advice).to_have_css("opacity", "1")
    assert page.evaluate("[...seen].filter(bill => bill !== '$72,000')") == ["$96,000", "$84,000"]
    assert query(page.url)["prefix_tokens"] == "7000"


def test_a_drag_that_is_let_go_before_its_answer_ends_whole_in_whatever_order_the_stages_come(browser, server):
    page = opened(browser, server.url + AGENT)
    wire = Wire(page)
    point_at(page, track(page, "prefix_tokens"), TEN_THOUSAND)
    page.mouse.down()
    page.mouse.up()
    wire.wait_for(2)
    page.evaluate("held.pop()()")  # the second stage
    page.wait_for_timeout(300)
    expect(page.locator("h1")).to_contain_text("instead of $72,000")
    wire.let_all_through()
    page.wait_for_url("**prefix_tokens=10000**")
    wait_for_the_last_stage(page)
    expect(page.locator("h1")).to_contain_text("instead of $120,000")
    expect(page.locator(".cc-stale, .cc-waiting, .cc-partial")).to_have_count(0)


@pytest.mark.parametrize("is_let_go_first", [True, False])
def test_after_a_move_that_fails_the_page_goes_back_to_what_the_address_holds(browser, server, is_let_go_first):
    page = opened(browser, server.url + AGENT)
    page.evaluate("""() => {
      const real = fetch, failure = new Promise(resolve => { window.fail = () => resolve(new Response("", {status: 500})) });
      window.fetch = (url, query) => /"value":"10,?000".*"is_dragging":true/.test(query.body) ? failure : real(url, query);
    }""")
    point_at(page, track(page, "prefix_tokens"), 0.7)
    page.mouse.down()
    expect(page.locator("h1")).not_to_contain_text("instead of $72,000")
    point_at(page, track(page, "prefix_tokens"), TEN_THOUSAND)
    steps = [page.mouse.up, lambda: page.evaluate("fail()")]
    for step in steps if is_let_go_first else reversed(steps):
        step()
        page.wait_for_timeout(200)
    wait_for_the_last_stage(page)
    expect(page.get_by_role("alert")).to_contain_text("cachecost failed on that")
    expect(page.locator("h1")).to_contain_text("instead of $72,000")
    expect(box(page, "prefix_tokens")).to_have_value("6,000")
    assert query(page.url)["prefix_tokens"] == "6000"


def test_the_shortcut_for_back_does_not_move_a_slider(browser, server):
    page = opened(browser, server.url + AGENT)
    point_at(page, track(page, "prefix_tokens"), TEN_THOUSAND)
    page.mouse.down()
    page.mouse.up()
    page.wait_for_url("**prefix_tokens=10000**")
    page.keyboard.press("Alt+ArrowLeft")
    expect(box(page, "prefix_tokens")).to_have_value("6,000")
    page.keyboard.press("ArrowRight")
    expect(box(page, "prefix_tokens")).to_have_value("8,000")


def test_an_embedded_page_stays_embedded_and_a_history_of_another_release_opens(browser, server):
    page = opened(browser, server.url + AGENT + "&embed=true")
    page.evaluate("History.prototype.replaceState.call(history, {memory: {notice: 3}}, '')")
    page.reload()
    expect(page.locator("h1")).to_contain_text("instead of $72,000")
    expect(page.locator(".cc-alert")).to_have_count(0)
    assert query(page.url)["embed"] == "true"


def test_a_track_shows_where_caching_loses(browser, server):
    """On 5m a lone call pays from 21.7% hits, which takes 2.94 calls an hour, or 70.6 a day."""
    page = opened(browser, server.url + AGENT.replace("calls_per_task=12", "calls_per_task=1"))
    slider = page.locator(".cc-slider[data-name=tasks_per_day]")
    slider.hover()
    expect(slider.locator("i.loses").first).to_be_attached()
    marks = slider.evaluate(
        "s => JSON.parse(s.dataset.stops).map((stop, n) => [stop, s.firstElementChild.children[n].className])"
    )
    assert ("loses" in dict(marks)["60"], "pays" in dict(marks)["80"]) == (True, True)
    assert any("turn" in mark for _, mark in marks)


@chromium_only
def test_tracks_give_way_to_a_press_and_come_back_though_nothing_moved(browser, server):
    page = opened(browser, server.url + AGENT + "&prefix_tokens=10000")
    point_at(page, track(page, "prefix_tokens"), TEN_THOUSAND)
    page.mouse.down()
    page.mouse.up()
    expect(page.locator(".cc-slider:not(.off) .pending:visible")).to_have_count(0)
    expect(track(page, "tasks_per_day").locator(".pays").first).to_be_attached()


def test_add_a_document_drag_its_block_and_remove_it(browser, server):
    page = opened(browser, server.url + AGENT)
    add(page, "One of many documents")
    expect(page.get_by_role("textbox", name="Document tokens")).to_be_focused()
    expect(page.locator("h1")).to_contain_text("instead of $168,000")
    expect(track(page, "block2.tokens").locator("i.pays").first).to_be_attached()
    point_at(page, track(page, "block2.tokens"), 0.2)
    page.mouse.down()
    point_at(page, track(page, "block2.tokens"), 31 / 51, steps=8)  # 10,000 tokens
    expect(page.locator("h1")).to_contain_text("instead of $192,000")
    page.mouse.up()
    page.get_by_role("button", name="Remove: One of many documents").click()
    expect(page.locator("h1")).to_contain_text("$7,200 instead of $72,000")
    expect(page).to_have_url(re.compile(r"prefix_tokens=6000"))


@chromium_only
def test_what_was_just_typed_is_in_the_link_and_the_files(browser, server):
    page = opened(browser, server.url + AGENT, permissions=CLIPBOARD)
    box(page, "prefix_tokens").fill("9000")
    page.get_by_role("button", name="Copy link").click()
    expect(main(page)).to_contain_text("Copied")
    assert query(page.evaluate("navigator.clipboard.readText()"))["prefix_tokens"] == "9000"

    page.get_by_text("Export", exact=True).press("Enter")
    page.keyboard.press("Tab")
    expect(page.get_by_label("Title")).to_be_focused()
    page.keyboard.type("Review")
    with page.expect_download() as card:
        page.get_by_role("button", name="Card SVG").click()
    assert all(said in card.value.path().read_text(encoding="utf-8") for said in ("Review", "$108,000"))
    assert card.value.suggested_filename == "cachecost.svg"

    page.get_by_text("Export", exact=True).press("Enter")
    page.keyboard.press("Tab")
    page.keyboard.press("Escape")
    expect(page.get_by_text("Export", exact=True)).to_be_focused()

    box(page, "tasks_per_day").fill("lots")
    page.get_by_role("button", name="Copy link").click()
    expect(page.locator(".cc-toolbar [role=status]")).to_have_text("Correct “Tasks per day” first.")
    expect(box(page, "tasks_per_day")).to_be_focused()


def test_typing_ahead_of_a_slow_link_loses_nothing(browser, server):
    page = opened(browser, server.url + AGENT)
    wire = Wire(page)
    names = page.locator(".cc-slider").evaluate_all("sliders => sliders.map(slider => slider.dataset.name)")
    typed = dict(zip(names, ("9k", "200", "300", "400"), strict=False))  # from the top
    box(page, "prefix_tokens").click()
    for text in typed.values():
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.type(text)
        page.keyboard.press("Tab")
        page.keyboard.press("Tab")
    box(page, "tasks_per_day").fill("50")
    for _ in typed:
        wire.let_one_through()
    expect(box(page, "prefix_tokens")).to_have_value("9,000")
    expect(box(page, names[3])).to_have_value("400")
    page.keyboard.type("0")
    page.keyboard.press("Enter")
    wire.let_all_through()
    page.wait_for_url("**tasks_per_day=500&**")
    assert query(page.url).items() >= (typed | {"prefix_tokens": "9000"}).items()


def test_a_link_opens_on_a_fresh_server_and_work_goes_on_after_a_restart(browser):
    with serve() as first:
        page = opened(browser, first.url + "models" + AGENT)
        expect(main(page)).to_contain_text("Claude Opus 5 costs $7,200")
        page.get_by_role("link", name="Calculator").click()
        type_into(page, "volatile_tokens", "1000")
        page.wait_for_url("**/?*volatile_tokens=1000**")
    type_into(page, "prefix_tokens", "9000")
    expect(page.get_by_role("alert")).to_contain_text("The server cannot be reached. Your input is kept")
    expect(box(page, "prefix_tokens")).to_have_value("9000")
    with serve(port=urlsplit(first.url).port):
        expect(page.locator("h1")).to_contain_text("instead of $120,000")
        expect(page.get_by_text("cannot be reached")).to_have_count(0)
        page.get_by_role("button", name="Save card").click()
        expect(page.locator(".cc-toolbar [role=status]")).to_have_text("Saved")


@chromium_only
def test_a_second_replica_answers_a_tab_that_it_has_never_seen_and_the_tab_falls_silent(browser, server):
    page, asked = opened(browser, server.url + AGENT), []
    with serve() as second:

        def to_the_second(route):
            asked.append(route.request.post_data_json["ask"])
            route.fulfill(response=route.fetch(url=second.url + "cachecost-answer"))

        page.route("**/cachecost-answer", to_the_second)
        point_at(page, track(page, "prefix_tokens"), TEN_THOUSAND)
        page.mouse.down()
        page.mouse.up()
        expect(page.locator("h1")).to_contain_text("$12,000 instead of $120,000")
        wait_for_the_last_stage(page)
        expect(page.locator(".cc-slider:not(.off) .pending:visible")).to_have_count(0)
        assert {"page", "track"} <= set(asked)
        asked.clear()
        page.wait_for_timeout(1500)
        assert not asked
        page.unroute("**/cachecost-answer")
    page.go_back()  # on the first again
    expect(page.locator("h1")).to_contain_text("instead of $72,000")


def swipe(page, start, across=0, down=0):
    touch = page.context.new_cdp_session(page)
    for step in range(9):
        point = {"x": start["x"] + across * step / 8, "y": start["y"] + down * step / 8}
        touch.send("Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": [point]})
    time.sleep(0.2)  # so that the swipe ends without a fling
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@chromium_only
def test_on_a_phone_a_swipe_scrolls_and_a_slide_sets_with_the_verdict_in_view(browser, server):
    page = opened(browser, server.url + AGENT, width=390, height=844, has_touch=True, is_mobile=True)
    expect(box(page, "prefix_tokens")).to_be_hidden()
    page.get_by_role("button", name="Inputs").tap()
    expect(page.get_by_test_id("stSidebar")).to_have_css("transform", "none")
    verdict, sheet = page.locator("h1").bounding_box(), page.get_by_test_id("stSidebar").bounding_box()
    assert verdict["y"] + verdict["height"] < sheet["y"]

    def on_track(share):
        line = track(page, "prefix_tokens").bounding_box()
        return {"x": line["x"] + line["width"] * share, "y": line["y"]}

    before = on_track(0.8)
    swipe(page, before, across=4, down=-70)
    assert on_track(0.8)["y"] < before["y"] - 30
    expect(box(page, "prefix_tokens")).to_have_value("6,000")
    swipe(page, on_track(0.2), across=on_track(TEN_THOUSAND)["x"] - on_track(0.2)["x"], down=3)
    expect(page.locator("h1")).to_contain_text("instead of $120,000")

    box(page, "tasks_per_day").tap()
    page.keyboard.type("0")
    page.get_by_role("radio", name="1h").tap()  # the first tap below a box that was just typed in
    page.wait_for_url("**ttl=1h**")
    page.get_by_test_id("stSidebarCollapseButton").get_by_role("button").tap()
    page.get_by_text("Export", exact=True).tap()
    expect(page.get_by_role("button", name="Copy as Markdown")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.querySelector('[data-testid=stMain]').scrollWidth") <= 390


def test_a_long_walk_back_and_forward_shows_what_the_address_holds(browser, server):
    page = opened(browser, server.url + AGENT)

    def view():
        wait_for_the_last_stage(page)
        return page.url, page.locator("h1").inner_text(), box(page, "prefix_tokens").input_value()

    def expect_view(url, headline, prefix):
        expect(page).to_have_url(url)
        expect(page.locator("h1")).to_have_text(headline)
        expect(box(page, "prefix_tokens")).to_have_value(prefix)

    steps = [
        lambda: type_into(page, "prefix_tokens", "10k"),
        lambda: page.get_by_role("link", name="Models").click(),
        lambda: page.locator(".cc-models button:not(.own)").first.click(),
        lambda: type_into(page, "prefix_tokens", "3k"),
        lambda: page.get_by_role("link", name="Prompt layout").click(),
        lambda: page.get_by_label("Example layouts").select_option("timestamp-first"),
        lambda: page.get_by_role("button", name="Undo").click(),
        lambda: page.get_by_role("link", name="Agent loop").click(),
    ]
    views, entries = [view()], page.evaluate("history.length")
    for step in steps:
        step()
        expect(page).not_to_have_url(views[-1][0])
        views.append(view() if "block1" not in page.url else (page.url, None, None))
    for move, expected in ((page.go_back, views[-2::-1]), (page.go_forward, views[1:])):
        for url, headline, prefix in expected:
            move()
            expect_view(url, headline, prefix) if headline else expect(page).to_have_url(url)
    for move in [page.go_back] * 8 + [page.go_forward] * 8 + [page.go_back] * 5:  # without waiting for any page
        move()
    expect_view(*views[3])
    expect(page.locator("a[aria-current=page]")).to_have_text("Calculator")
    page.reload()
    expect_view(*views[3])
    page.evaluate("history.go(5)")
    expect_view(*views[8])
    assert page.evaluate("history.length") == entries + len(steps)


def test_a_double_click_does_not_fire_what_moved_under_the_pointer(browser, server):
    page = opened(browser, server.url + AGENT + "&before.model=claude-opus-5")
    unpin = page.get_by_role("button", name="Unpin")
    unpin.click()
    expect(unpin).to_have_count(0)
    page.get_by_role("button", name="Pin as baseline").evaluate(SECOND_CLICK)
    type_into(page, "prefix_tokens", "3k")
    page.wait_for_url("**prefix_tokens=3000**")
    assert "before." not in page.url

    for count in (2, 3):
        add(page, "Another workload")
        page.wait_for_url(f"**workload{count}.name**")
    page.get_by_role("button", name="Remove this workload").click()
    expect(main(page)).to_contain_text("Removed")
    page.get_by_role("button", name="Remove this workload").evaluate(SECOND_CLICK)
    type_into(page, "prefix_tokens", "4k")
    page.wait_for_url("**prefix_tokens=4000**")
    assert ("workload2." in page.url, "workload3." in page.url) == (True, False)


def test_the_first_screen_holds_the_answer_and_no_page_asks_anything_of_another_host(browser, server):
    page, requested, errors = open_page(browser, "about:blank"), [], []
    page.on("request", lambda request: requested.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(server.url)
    expect(page.locator(".cc-chart svg")).to_contain_text("5m pays from")
    for part in (
        ".cc-masthead",
        ".cc-controls.apply",
        ".cc-table",
        ".cc-chart",
        ".cc-toolbar",
        ".cc-facts",
        ".cc-add summary",
    ):
        expect(page.locator(part).first).to_be_in_viewport(ratio=1)
    type_into(page, "prefix_tokens", "5,897")
    page.wait_for_url("**prefix_tokens=5897**")
    for title, path in [
        ("Agent loop", "agent_loop"),
        ("Prompt layout", "layout"),
        ("Usage", "usage"),
        ("Models", "models"),
    ]:
        page.get_by_role("link", name=title).click()
        page.wait_for_url(f"**/{path}?*prefix_tokens=5897*")
    assert len(requested) > 20
    assert [url for url in requested if not url.startswith((server.url, "data:", "blob:"))] == []
    assert not errors


@chromium_only
def test_explain_a_bill_then_hand_a_change_to_someone_else(browser, server):
    page = opened(browser, server.url + "usage")
    page.locator("input[type=file]").first.set_input_files(SAMPLE_LOG)
    with page.expect_download() as card:
        page.get_by_role("button", name="Save card").click()
    assert card.value.suggested_filename == "cachecost-usage.png"
    expect(page.locator(".cc-chart svg").first).to_be_visible()
    page.get_by_role("button", name="Use in calculator").click()
    expect(main(page)).to_contain_text("Fitted to")
    page.get_by_role("button", name="Pin as baseline").click()
    expect(main(page)).to_contain_text("This scenario is the baseline")
    type_into(page, "tasks_per_day", "1")
    expect(main(page)).to_contain_text("The change saves")
    page.get_by_text("Export", exact=True).click()
    with page.expect_download() as saved:
        page.get_by_role("button", name="Scenario YAML").click()

    other = opened(browser, server.url + AGENT)
    file = {"name": "s.yaml", "mimeType": "text/yaml", "buffer": saved.value.path().read_bytes()}
    other.get_by_label("Open a scenario file").set_input_files(file)
    expect(other.locator("h1")).to_have_text(page.locator("h1").inner_text())


def test_a_double_click_removes_one_file(browser, server):
    page = opened(browser, server.url + "usage")
    rows = {"a.csv": 200_000, "b.csv": 400_000, "c.csv": 800_000}
    files = [
        {"name": name, "mimeType": "text/csv", "buffer": f"model,input_tokens\nclaude-opus-5,{tokens}\n".encode()}
        for name, tokens in rows.items()
    ]
    page.locator("input[type=file]").first.set_input_files(files)
    expect(main(page)).to_contain_text("cost $7.00")
    remove = page.get_by_role("button", name="Remove", exact=True)
    remove.first.click()
    expect(remove).to_have_count(2)
    remove.first.dispatch_event("click", {"detail": 2})  # the second click lands on the button that has moved up
    page.wait_for_timeout(1000)
    expect(main(page)).to_contain_text("cost $6.00")


def test_paste_usage_on_a_phone_and_hear_that_a_reload_dropped_it(browser, server):
    page = opened(browser, server.url + "usage", width=390)
    page.locator("textarea").first.fill('{"model": "claude-opus-5", "usage": {"input_tokens": 200000}}')
    page.get_by_role("button", name="Add to the bill").click()
    expect(page.locator("h1")).to_contain_text("This call cost $1.00")
    expect(page.get_by_text("is gone")).to_be_hidden()
    page.reload()
    expect(page.get_by_text("The usage that you added is gone")).to_be_visible()


def test_the_html_file_works_with_no_server_or_network(browser, tmp_path):
    title = "</script><img src=x onerror=alert(1)>"
    assert command("report", f"http://team.test/{AGENT}", "--title", title, "-o", tmp_path / "r.html").status == 0
    page = open_page(browser, (tmp_path / "r.html").as_uri(), offline=True)
    expect(page.locator(".cc-title")).to_have_text(title)
    expect(page.locator(".cc-chart svg").first).to_contain_text("Now, 5m: $7,200")
    for name, calls_a_day, tokens in (("prefix_tokens", 2.4e6, None), ("tasks_per_day", None, 6000)):
        page.locator(f".cc-slider[data-name={name}] input").press("ArrowRight")
        value = float(box(page, name).input_value().replace(",", ""))
        uncached = (calls_a_day or value * 12) * (tokens or value) * 5e-6
        assert uncached > 72_000
        expect(page.get_by_role("row", name="Uncached $").first).to_contain_text(f"${uncached:,.0f}")
        assert query(page.get_by_text("Open in cachecost").get_attribute("href"))[name] == f"{value:.0f}"
    page.get_by_text("The scenario file").click()
    page.get_by_text("Save scenario.yaml").click()
    saved = unquote(page.get_by_text("Save scenario.yaml").get_attribute("href"))
    assert {"prefix_tokens: 6000", f"tasks_per_day: {value:.0f}"} <= set(saved.splitlines())
    expect(box(page, "prefix_tokens")).to_have_value("6,000")
    page.get_by_role("button", name="Back to the scenario").click()
    expect(page.locator("h1")).to_contain_text("instead of $72,000")
    assert query(page.get_by_text("Open in cachecost").get_attribute("href"))["prefix_tokens"] == "6000"
    assert "prefix_tokens: 6000" in page.locator("pre").last.text_content()
