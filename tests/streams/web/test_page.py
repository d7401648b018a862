"""The live page in a real browser."""

import shutil

import pytest

from tests.support.table import DAY, Table, event

pytestmark = pytest.mark.needs("chromium", "playwright")

HOSTILE = '<img src=x onerror="document.title=1"><b>x</b>'


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def expect():
    from playwright.sync_api import expect

    expect.set_options(timeout=45_000)
    return expect


@pytest.fixture
def page(browser):
    """Fails the test on a script error, or on a request to anywhere but the worker."""
    page, faults = browser.new_page(), []
    page.on("pageerror", faults.append)
    page.on("request", lambda one: "://127.0.0.1:" in one.url or faults.append(one.url))
    yield page
    page.close()
    assert faults == []


def test_from_the_alert_to_its_quotes_and_back(page, expect, site):
    page.goto(site.url)
    expect(page.locator("h1")).to_have_text("All entities")
    expect(page.locator("#aspects button .name bdi")).to_have_text(["screen", "battery", "strap"])
    page.locator(".alert.firing").click()
    expect(page.locator("#detail-title")).to_have_text("battery")
    expect(page.locator("#detail figure").first.locator("mark")).to_have_text(
        ["battery", "negative"]
    )
    page.keyboard.press("Escape")
    expect(page.locator("h1")).to_have_text("phone")
    expect(page.locator("#detail")).to_be_hidden()
    expect(page.locator(".findings .name")).to_have_text(["battery", "screen", "battery"])


def test_search_compare_change_the_window_and_export(page, expect, site):
    page.goto(f"{site.url}/#entity=phone")
    page.get_by_label("Search entities").fill("WAT")
    expect(page.locator(".entity .name")).to_have_text(["watch"])
    page.get_by_label("Compare with watch").click()
    expect(page.locator("h1")).to_have_text("phone vs watch")
    expect(page.locator("#timeline polyline")).to_have_count(2)
    page.get_by_role("button", name="30d").click()
    expect(page.locator("#figures")).to_contain_text("110 reviews")
    page.get_by_role("button", name="Categories").click()
    expect(page.locator("#aspects button .name")).to_have_text(["power", "display"])
    with page.expect_download() as download:
        page.get_by_text("Export CSV").click()
    assert '"power",30,0,80' in download.value.path().read_text()


def test_it_fills_by_itself_and_keeps_the_last_answers_when_the_worker_goes(
    page, expect, table, start_site
):
    empty = Table(now=table.now)
    site = start_site(empty)
    page.goto(site.url)
    expect(page.get_by_text("No reviews yet")).to_be_visible()
    site.between_requests(empty.fold, [event(1, "+screen", at=table.now - 900 * DAY)])
    expect(page.locator("#heading")).to_contain_text("All time")
    site.close()
    expect(page.locator("#status")).to_have_text("Reconnecting")
    expect(page.locator("#aspects")).to_contain_text("screen")


def test_an_unknown_entity_and_an_empty_period_offer_a_way_on(page, expect, site):
    page.goto(f"{site.url}/#entity=nobody")
    page.get_by_role("link", name="Show all entities").click()
    page.get_by_role("button", name="Dates").click()
    page.locator("#to").fill("2020-01-01")
    page.get_by_role("button", name="Show all time").click()
    expect(page.locator("#figures")).to_contain_text("122")


def test_markup_stays_text_and_marks_count_code_points(page, expect, table, start_site):
    hostile = Table(now=table.now)
    text = f"😍😍 my {HOSTILE} broke"
    hostile.fold([event(HOSTILE, f"-{HOSTILE}", entity=HOSTILE, text=text, at=table.now)])
    page.goto(start_site(hostile).url)
    page.locator(".pick").last.click()
    expect(page.locator("h1")).to_have_text(HOSTILE)
    page.locator("#aspects button").click()
    expect(page.locator("#detail q")).to_have_text(text)
    expect(page.locator("#detail mark")).to_have_text(HOSTILE)
    expect(page.locator("img")).to_have_count(1)  # The logo.


def test_it_asks_for_the_token(page, expect, table, start_site):
    page.goto(start_site(table, token="sesame").url)
    for token, outcome in [("wrong", "That is not the token."), ("sesame", "Net sentiment")]:
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        expect(page.get_by_text(outcome, exact=True)).to_be_visible()


def test_trying_a_sentence(page, expect, site):
    page.goto(site.url)
    page.get_by_label("A sentence").fill("The battery is terrible.")
    page.keyboard.press("Enter")
    expect(page.locator("#analysis")).to_contain_text("battery: negative")


def test_it_fits_a_phone_and_follows_dark_mode(page, expect, site):
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="dark")
    for view in ["", "#entity=phone&entity=watch&entity=&window=dates"]:
        page.goto(f"{site.url}/{view}")
        expect(page.locator("#timeline polyline")).to_have_count(3 if view else 1)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.locator("body")).to_have_css("background-color", "rgb(15, 18, 22)")
