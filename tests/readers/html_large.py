"""Checks of reports that are too large to hold everything."""

from page_driver import FRAME_HEIGHT, Page, check, expect
from selenium.webdriver import Keys


@check("deep")
def deep(page: Page) -> None:
    page.shows("#flame-summary", "500 µs · 47.6% in paths not kept")
    view = page.find("#flame-view")
    assert view.get_property("scrollTop") > 0, "the view must open past the trunk"
    page.browser.execute_script("arguments[0].scrollTop = arguments[0].scrollHeight", view)
    bottom = view.size["height"] // FRAME_HEIGHT - 1
    assert page.colour_at(bottom, 0.2)[3] > 0
    page.click("#flame-turn")
    assert page.frame_at(3, 0.2).startswith("descend  262 µs")
    page.click("#flame-turn")
    page.find("#flame-fold").click()
    expect(
        page.frame_at(1, 0.5), "descend  500 µs (100.0% of all time) · self 262 µs · 262,144 calls"
    )
    assert page.frame_at(2, 0.2).startswith(
        "(paths not kept)  238 µs (47.6% of all time) · 237,856 calls"
    )


@check("wide")
def wide(page: Page) -> None:
    page.choose("Whole run")
    page.click("#time-kinds [value=both]")
    expect(page.text("#function-count"), "100,005")
    assert len(page.rows("function")) < 100
    assert page.colour_at(2, 0.5)[3] > 0, "frames too narrow to draw must still take up room"
    page.find("#function-table").send_keys(Keys.END)
    page.shows("#function-table [aria-selected=true]", "main")
    page.search("work_76543")
    expect([row[:5:4] for row in page.rows("function")], [["work_76543", "3"]])
    page.search("")
    page.find("#threads-tab").click()
    page.click("#thread-table .body .row:nth-child(2)")
    expect(page.find("#thread-table").get_attribute("aria-rowcount"), "1003")
    page.find("#sections-tab").click()
    page.find("#section-table .body .row").click()
    page.shows("#part-note", "Section episode_9999")
    expect(page.text("#function-count"), "120")
    page.shows("#sibling-summary", "episode_4999")
    page.choose("episode_1")
    page.shows("#part-note", "room only for the tables of slower sections")
    page.choose("episode_0")
    expect(page.text("#function-count"), "120")
