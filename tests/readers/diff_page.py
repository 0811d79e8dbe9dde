"""Checks of the page of a difference. tests/system/diff_html_test.c writes the files."""

from page_driver import Page, check, expect
from selenium.webdriver.support.select import Select

NAME = "</script><img src=x onerror=alert(1)>"


def tint(page: Page, depth: int, across: float) -> str:
    red, _, blue = page.colour_at(depth, across)[:3]
    return "red" if red > blue + 40 else "blue" if blue > red + 40 else "grey"


@check("changes")
def changes(page: Page) -> None:
    page.shows("#verdict summary", "Failed: tottime rose")
    page.shows("#verdict div", f"{NAME} (app")
    expect(page.text("#names"), "<old> → new")
    expect(
        page.columns("function", "± self", "Change"),
        [
            [NAME, "+30.0 µs", "+300.0%"],
            ["gone", "-20.0 µs", "vanished"],
            ["faster", "-10.0 µs", "-33.3%"],
        ],
    )
    for _theme in range(2):
        expect([tint(page, 2, across) for across in (0.2, 0.5, 0.8)], ["red", "grey", "blue"])
        page.find("#theme").click()
    assert page.frame_at(2, 0.2).startswith(f"{NAME}  self 10.0 µs → 40.0 µs (+300.0%)")
    page.point_at(2, 0.8).click().perform()
    expect([row[:2] for row in page.rows("caller")], [["main", "faster"]])
    Select(page.find("#side")).select_by_value("old")
    assert page.frame_at(2, 0.7).startswith("faster  "), "the zoom stays"
    page.click("#flame-reset")
    assert page.frame_at(2, 0.7).startswith("gone  self 20.0 µs → 0 ns (vanished)")
    page.search("same")
    expect(page.names("function"), ["same"])
    page.click("#verdict summary")
    page.reload()
    expect(page.names("function"), ["same"])
    assert page.frame_at(2, 0.7).startswith("gone  ")
    assert not page.find("#verdict").get_property("open")
    page.back()
    expect([row[:2] for row in page.rows("caller")], [["main", "faster"]])
    assert page.find("#flame-reset").is_enabled()
    page.open_narrow()
    page.reaches_every_column("function")
    page.reaches_every_column("caller")


@check("sampled")
def sampled(page: Page) -> None:
    assert not page.find("#verdict").is_displayed()
    expect(page.columns("function", "Change"), [["work", "~ +2.0%"]])
    expect(tint(page, 2, 0.2), "grey")
    assert "self 400 ms → 410 ms (~ +2.5%)" in page.frame_at(2, 0.2)
