"""Uses report.html as a reader would. Usage: html_page.py CHECK, as in tests/system/html_test.c."""

import csv
import sys
from pathlib import Path

from browser import opened, ready_seconds, resize
from selenium.webdriver import ActionChains, Chrome, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.select import Select

FRAME_HEIGHT = 19


def expect(actual: object, expected: object) -> None:
    assert actual == expected, f"{actual!r} is not {expected!r}"


class Page:
    def __init__(self, browser: Chrome) -> None:
        self.browser = browser

    def find(self, selector: str) -> WebElement:
        """Waits for the next picture first, so that scrolling and resizing have taken effect."""
        self.browser.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def text(self, selector: str) -> str:
        assert self.find(selector).is_displayed(), f"{selector} is hidden"
        return self.find(selector).get_property("textContent")

    def shows(self, selector: str, part: str) -> None:
        assert part in self.text(selector), f"{part!r} is not in {self.text(selector)!r}"

    def rows(self, table: str) -> list[list[str]]:
        return self.browser.execute_script(
            "return [...arguments[0].querySelectorAll('.body .row')]"
            ".map((row) => [...row.children].map((cell) => cell.textContent))",
            self.find(f"#{table}-table"),
        )

    def names(self, table: str) -> list[str]:
        return [row[0] for row in self.rows(table)]

    def press(self, *keys: str) -> None:
        ActionChains(self.browser).send_keys(*keys).perform()

    def search(self, text: str) -> None:
        self.find("#search").send_keys(Keys.CONTROL, "a", Keys.NULL, text or Keys.DELETE)

    def choose(self, label: str) -> None:
        Select(self.find("#part")).select_by_visible_text(label)

    def _frame_place(self, depth: int, across: float) -> tuple[int, int]:
        return int(self.find("canvas").size["width"] * across), depth * FRAME_HEIGHT + 3

    def point_at(self, depth: int, across: float) -> ActionChains:
        """Moves the mouse into the flame graph. `across` goes from 0 to 1."""
        x, y = self._frame_place(depth, across)
        corner = self.find("canvas").location
        actions = ActionChains(self.browser, duration=0)
        actions.w3c_actions.pointer_action.move_to_location(corner["x"] + x, corner["y"] + y)
        return actions

    def frame_at(self, depth: int, across: float) -> str:
        self.point_at(depth, across).perform()
        return self.text("#flame-status")

    def colour_at(self, depth: int, across: float) -> list[int]:
        return self.browser.execute_script(
            "const [canvas, x, y] = arguments;"
            "const copy = new OffscreenCanvas(1, 1).getContext('2d');"
            "copy.drawImage(canvas, -x, -y);"
            "return [...copy.getImageData(0, 0, 1, 1).data]",
            self.find("canvas"),
            *self._frame_place(depth, across),
        )


def table(page: Page) -> None:
    expect(
        page.rows("function"),
        [
            ["b", "89.4%", "2.00 µs", "2.10 µs", "2", "0 ns", "app.c:50"],
            ["a", "8.9%", "200 ns", "2.20 µs", "2", "0 ns", "app.c:40"],
            ["f", "1.3%", "30 ns", "35 ns", "3", "3 ns", "app.c:20"],
            ["leaf*", "0.2%", "5 ns", "5 ns", "1", "4 ns", "app.c:30"],
            ["main", "0.0%", "1 ns", "2.24 µs", "1", "0 ns", "app.c:10"],
        ],
    )
    page.find("#function-table .head button").click()
    expect(page.names("function"), ["a", "b", "f", "leaf*", "main"])
    page.press(Keys.ENTER)
    expect(page.names("function"), ["main", "leaf*", "f", "b", "a"])
    page.search(" F")
    expect(page.names("function"), ["leaf*", "f"])
    expect(page.text("#function-count"), "2 of 5, with 1.6% of self time")
    page.search("nowhere")
    page.shows("#function-table", "No matches.")


def neighbours(page: Page) -> None:
    page.find("#function-table .body .row:nth-child(3)").click()
    page.shows("#detail-figures", "3 calls (2 recursive)")
    expect(page.rows("caller"), [["main", "1", "10 ns", "35 ns"], ["f", "2", "20 ns", "25 ns"]])
    expect(page.names("callee"), ["f", "leafvia qsort > msort"])
    page.find("#callee-table .body .row:nth-child(2)").click()
    expect(page.text("#detail-name"), "leafmostly overhead")
    expect(page.names("caller"), ["fvia qsort > msort"])
    page.browser.refresh()
    ready_seconds(page.browser)
    page.shows("#detail-name", "leaf")
    page.browser.back()
    expect(page.text("#detail-name"), "f")


def flame(page: Page) -> None:
    expect(page.frame_at(2, 0.5), "a  2.20 µs (98.4%) · self 100 ns · 1 call")
    expect(page.colour_at(5, 0.75)[3], 0)
    unmatched = page.colour_at(2, 0.992)
    page.search("f")
    page.shows("#flame-summary", "1.6% in or under matches")
    assert page.colour_at(2, 0.992) not in (unmatched, page.colour_at(2, 0.5))
    page.search("")
    page.point_at(2, 0.992).click().perform()
    expect(page.text("#detail-name"), "f")
    expect(page.frame_at(3, 0.5), "f  25 ns (1.1%) · self 10 ns · 1 call")
    page.find("#flame-reset").click()
    assert page.frame_at(3, 0.5).startswith("b  ")
    page.find("#flame-merge").click()
    expect(page.frame_at(1, 0.5), "f  35 ns (100.0%) · self 10 ns · 1 call")
    page.find("#flame-fold").click()
    expect(page.frame_at(1, 0.6), "f  35 ns (100.0%) · self 30 ns · 3 calls")


def keyboard(page: Page) -> None:
    page.press("/", "a", Keys.ENTER, Keys.END)
    expect(page.text("#detail-name"), "main")
    page.press("/", Keys.DELETE, Keys.TAB * 3, Keys.DOWN * 2, Keys.RIGHT)
    page.shows("#flame-status", "f  35 ns")
    page.press(Keys.ENTER)
    expect(page.text("#detail-name"), "f")
    assert page.find("#flame-reset").is_enabled()
    page.press(Keys.ESCAPE)
    assert not page.find("#flame-reset").is_enabled()
    page.find("#functions-tab").send_keys(Keys.RIGHT)
    page.press(Keys.TAB * 2, Keys.DOWN, Keys.ENTER)
    page.shows("#part-note", "Section step")


def parts(page: Page) -> None:
    page.shows("#part-note", "Section step")
    expect(page.names("function"), ["f", "leaf*"])
    assert not page.find("#flame").is_displayed()
    page.choose("helper · tid 42")
    expect(
        [row[:5] for row in page.rows("function")], [["main", "100.0%", "764 ns", "764 ns", "1"]]
    )
    page.shows("#flame-summary", "764 ns")
    page.choose("Whole run, all threads")
    expect(page.frame_at(1, 0.5), "main  3.00 µs (100.0%) · self 765 ns · 2 calls")
    page.find("#threads-tab").click()
    expect(page.rows("thread")[0], ["worker · tid 41", "74.5%", "2.24 µs", "9"])
    page.find("#thread-table .body .row").click()
    page.shows("#flame-summary", "2.24 µs")


def facts(page: Page) -> None:
    expect(page.text("#headline"), "exited 0 after 2.41 s · 1 thread · 9 calls")
    expect(page.text("#notes .warning"), "Warning: 7 calls were lost, so counts are too low.")
    expect(page.names("function")[0], "b+")
    page.shows("#legend", "+ throttled")
    page.find("#timers-tab").click()
    expect(page.rows("timer")[1], ["▾train", "0.0%", "90 ns", "60 ns", "1", "90 ns"])
    expect(page.names("timer"), ["▾root", "▾train", "load"])
    page.find("#timer-table .body .row:nth-child(2)").click()
    expect(page.names("timer"), ["▾root", "▸train"])
    page.search("load")
    expect(page.names("timer"), ["▾root", "▾train", "load"])
    page.find("#run-tab").click()
    page.shows("#facts", "14 Nov 2023 22:13:20")
    expect(page.rows("process"), [["./app", "pid 40", "node1", "exited 0", "9 ns"]])


def appearance(page: Page) -> None:
    def brightness(scheme: str) -> int:
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        page.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        return max(page.colour_at(0, 0.5)[:3])

    assert brightness("light") > 200
    assert brightness("dark") < 80
    page.find("#theme").click()
    assert brightness("dark") > 200
    resize(page.browser, 360, 700)
    for tab in ("sections", "timers", "run", "functions"):
        page.find(f"#{tab}-tab").click()
        assert page.find("html").get_property("scrollWidth") <= 360, tab
    assert page.find("#function-table .body .name").size["width"] > 120
    assert page.frame_at(2, 0.5).startswith("a  ")


def hostile_names(page: Page) -> None:
    markup = "</script><!--<script><img src=x onerror=\"alert('&amp;')\">"
    shown = [
        markup,
        "__proto__",
        "a\\u2028b\\x1b[0m\\x0d\\x0a\\u202e\\u202c\\xff",
        "<!-- scripts -->面積",
    ]
    expect(page.names("function")[:4], shown)
    expect(page.text("#command"), markup)
    page.shows("#notes", markup)
    page.shows("#caller-table", f"via {markup}")
    assert page.frame_at(2, 0.1).startswith(markup)
    page.search("__proto__")
    expect(page.names("function"), ["__proto__"])
    for tab in ("thread", "section", "timer"):
        page.find(f"#{tab}s-tab").click()
        for name in shown:
            page.shows(f"#{tab}-table", name)
    expect(page.browser.find_elements(By.TAG_NAME, "img"), [])


def empty(page: Page) -> None:
    page.shows("#function-table", "No matches.")
    page.shows("#flame-summary", "0 ns")
    page.find("#flame-view").send_keys(Keys.DOWN, Keys.ENTER, Keys.ESCAPE)
    page.find("#function-table").send_keys(Keys.DOWN, Keys.ENTER)
    assert not page.find("#detail").is_displayed()


def deep(page: Page) -> None:
    page.shows("#flame-summary", "500 µs · 47.6% in paths not kept")
    view = page.find("#flame-view")
    assert view.get_property("scrollTop") > 0, "the view must open past the trunk"
    page.browser.execute_script("arguments[0].scrollTop = arguments[0].scrollHeight", view)
    bottom = view.size["height"] // FRAME_HEIGHT - 1
    assert page.colour_at(bottom, 0.2)[3] > 0
    page.find("#flame-fold").click()
    expect(page.frame_at(1, 0.5), "descend  500 µs (100.0%) · self 262 µs · 262,144 calls")
    assert page.frame_at(2, 0.2).startswith("(paths not kept)  238 µs (47.6%) · 237,856 calls")


def wide(page: Page) -> None:
    page.choose("Whole run, all threads")
    expect(page.text("#function-count"), "100,005")
    assert len(page.rows("function")) < 100
    assert page.colour_at(2, 0.5)[3] > 0, "frames too narrow to draw must still take up room"
    page.find("#function-table").send_keys(Keys.END)
    page.shows("#function-table [aria-selected=true]", "main")
    page.search("work_76543")
    expect([row[:5:4] for row in page.rows("function")], [["work_76543", "3"]])
    page.search("")
    page.find("#threads-tab").click()
    expect(page.find("#thread-table").get_attribute("aria-rowcount"), "1001")
    page.find("#sections-tab").click()
    page.find("#section-table .body .row").click()
    page.shows("#part-note", "Section episode_9999")
    expect(page.text("#function-count"), "120")
    page.choose("episode_1")
    page.shows("#part-note", "room only for the tables of slower sections")
    page.choose("episode_0")
    expect(page.text("#function-count"), "120")


def uncounted(page: Page) -> None:
    page.shows("#headline", "5,016 counted calls")
    page.shows("#notes", "2000 samples")
    calls = {row[0]: row[4] for row in page.rows("function")}
    expect([calls[name] for name in ("compare", "memcpy", "[kernel]")], ["5,000", *"\u2013\u2013"])
    expect(page.text("#detail-figures"), "total 600 ms (60.0%)self 500 ms8 calls")
    page.search("memcpy")
    expect(page.text("#detail-figures"), "total 130 ms (13.0%)self 120 ms")
    expect([row[:2] for row in page.rows("caller")], [["work", "\u2013"], ["main", "\u2013"]])
    expect(page.frame_at(2, 0.2), "work  500 ms (50.0%) · self 400 ms")


def same_as_csv(page: Page) -> None:
    with Path("p/profile.csv").open(encoding="utf-8-sig", newline="") as file:
        expected = list(csv.DictReader(file))
    assert len(expected) > 5
    for row in expected:
        page.search(row["func"])
        shown = {cells[0].rstrip("*"): cells[4] for cells in page.rows("function")}
        expect(shown[row["func"]], f"{int(row['ncalls']):,}")
    page.search("main")
    expect(page.frame_at(1, 0.5).split(" (")[0], f"main  {page.rows('function')[0][3]}")


if __name__ == "__main__":
    with opened(Path("report.html")) as chromium:
        globals()[sys.argv[1]](Page(chromium))
