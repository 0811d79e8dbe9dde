"""Checks of the report's table, flame graph and tabs. tests/system/html_test.c writes the files."""

import csv
from pathlib import Path

from page_driver import Page, check, expect
from selenium.webdriver import Chrome, Keys
from selenium.webdriver.common.by import By


@check("sample")
def table(page: Page) -> None:
    expect(
        page.rows("function"),
        [
            [
                "b",
                "89.4%",
                "2.00 µs",
                "2.10 µs",
                "2",
                "1.80 µs",
                "0 ns",
                "200 ns",
                "0 ns",
                "app.c:50",
            ],
            ["a", "8.9%", "200 ns", "2.20 µs", "2", "100 ns", "100 ns", "0 ns", "0 ns", "app.c:40"],
            ["f", "1.3%", "30 ns", "35 ns", "3", "30 ns", "0 ns", "0 ns", "3 ns", "app.c:20"],
            ["leaf*", "0.2%", "5 ns", "5 ns", "1", "5 ns", "0 ns", "0 ns", "4 ns", "app.c:30"],
            ["main", "0.0%", "1 ns", "2.24 µs", "1", "1 ns", "0 ns", "0 ns", "0 ns", "app.c:10"],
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


@check("sample")
def neighbours(page: Page) -> None:
    page.find("#function-table .body .row:nth-child(3)").click()
    page.shows("#detail-figures", "3 calls (2 recursive)")
    expect(page.rows("caller"), [["main", "1", "35 ns", "10 ns"], ["f", "2", "25 ns", "20 ns"]])
    expect(page.names("callee"), ["f", "leafvia qsort > msort"])
    page.find("#callee-table .body .row:nth-child(2)").click()
    expect(page.text("#detail-name"), "leafmostly overhead")
    expect(page.names("caller"), ["fvia qsort > msort"])
    page.reload()
    page.shows("#detail-name", "leaf")
    page.back()
    expect(page.text("#detail-name"), "f")


@check("sample")
def flame(page: Page) -> None:
    expect(
        page.frame_at(2, 0.5),
        "a  2.20 µs (98.4% of all time) · self 100 ns · 1 call · about 14% waiting",
    )
    expect(page.colour_at(5, 0.75)[3], 0)
    unmatched = page.colour_at(2, 0.992)
    page.search("f")
    page.shows("#flame-summary", "1.6% in or under matches")
    assert page.colour_at(2, 0.992) not in (unmatched, page.colour_at(2, 0.5))
    page.search("")
    page.point_at(2, 0.992).click().perform()
    expect(page.text("#detail-name"), "f")
    expect(page.frame_at(3, 0.5), "f  25 ns (1.1% of all time) · self 10 ns · 1 call")
    page.find("#flame-reset").click()
    assert page.frame_at(3, 0.5).startswith("b  ")
    page.find("#flame-merge").click()
    expect(
        page.frame_at(1, 0.5),
        "f  35 ns (100.0% of the merged calls, 1.6% of all time) · self 10 ns · 1 call",
    )
    page.shows("#flame-summary", "35 ns in the merged calls of f, 1.6% of all time")
    page.find("#flame-fold").click()
    expect(
        page.frame_at(1, 0.6),
        "f  35 ns (100.0% of the merged calls, 1.6% of all time) · self 30 ns · 3 calls",
    )


@check("sample")
def keyboard(page: Page) -> None:
    page.press("/", "a", Keys.ENTER, Keys.END)
    expect(page.text("#detail-name"), "main")
    page.press("/", Keys.DELETE, Keys.TAB * 4, Keys.DOWN * 2, Keys.RIGHT)
    page.shows("#flame-status", "f  35 ns")
    page.press(Keys.ENTER)
    expect(page.text("#detail-name"), "f")
    assert page.find("#flame-reset").is_enabled()
    page.press(Keys.ESCAPE)
    assert not page.find("#flame-reset").is_enabled()
    page.find("#functions-tab").send_keys(Keys.RIGHT)
    page.press(Keys.TAB * 3, Keys.DOWN, Keys.ENTER)
    page.shows("#part-note", "Section step")


@check("helper")
def parts(page: Page) -> None:
    page.shows("#part-note", "Section step")
    expect(page.names("function"), ["f", "leaf*"])
    assert not page.find("#flame").is_displayed()
    page.choose("helper · tid 42")
    expect(
        [row[:6] for row in page.rows("function")],
        [["main", "100.0%", "764 ns", "764 ns", "764 ns", "1"]],
    )
    page.shows("#flame-summary", "764 ns")
    page.choose("Whole run")
    page.click("#time-kinds [value=both]")
    expect(
        page.frame_at(1, 0.5),
        "main  3.00 µs (100.0% of all time) · self 765 ns · 2 calls · about 10% waiting",
    )
    page.find("#threads-tab").click()
    expect(
        page.rows("thread")[0],
        ["worker · tid 41", "71.7%", "1.94 µs", "100 ns", "200 ns", "2.24 µs", "9", "main"],
    )
    page.find("#thread-table .body .row").click()
    page.shows("#flame-summary", "2.24 µs")


@check("throttled")
def facts(page: Page) -> None:
    expect(page.text("#headline"), "exited 0 after 2.41 s · 1 thread · 9+ calls")
    expect(page.text("#notes .warning"), "Warning: 7 calls were lost, so counts are too low.")
    expect(page.names("function")[0], "b+")
    page.shows("#legend", "+ throttled")
    page.find("#timers-tab").click()
    expect(page.rows("timer")[1], ["▾train", "0.0%", "90 ns", "60 ns", "1", "90 ns"])
    expect(page.names("timer"), ["▾root", "▾train", "load"])
    assert not page.find("#timer-note").is_displayed()
    page.find("#timer-table .body .row:nth-child(2)").click()
    page.reload()
    expect(page.names("timer"), ["▾root", "▸train"])
    page.search("load")
    expect(page.names("timer"), ["▾root", "▾train", "load"])
    page.find("#run-tab").click()
    page.shows("#facts", "14 Nov 2023 22:13:20")
    expect(page.rows("process"), [["./app", "pid 40", "node1", "exited 0", "9 ns"]])


@check("sample")
def follows_the_system_theme(page: Page) -> None:
    def prefer(scheme: str) -> None:
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        page.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def expect_theme(theme: str) -> None:
        page.wait_for(f"document.documentElement.dataset.theme === '{theme}'")
        brightness = max(page.colour_at(0, 0.5)[:3])
        assert brightness > 200 if theme == "light" else brightness < 80, (theme, brightness)

    expect_theme("light")
    if isinstance(page.browser, Chrome):  # Firefox cannot be told to change while it runs
        try:
            prefer("dark")
            expect_theme("dark")
            page.click("#theme")
            expect_theme("light")
        finally:
            prefer("light")
    page.click("#theme")
    expect_theme("dark")


@check("hostile")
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
    page.shows("#slowest-calls", markup)
    page.click("#slowest-calls button")
    page.shows("#call-name", markup)
    page.shows("#call-stack", markup)
    page.click("#functions-tab")
    page.hide(markup)
    page.shows("#hidden", f"{markup} 1 function")
    page.search("__proto__")
    expect(page.names("function"), ["__proto__"])
    for tab in ("thread", "section", "timer"):
        page.find(f"#{tab}s-tab").click()
        for name in shown:
            page.shows(f"#{tab}-table", name)
    expect(page.browser.find_elements(By.TAG_NAME, "img"), [])


@check("empty")
def empty(page: Page) -> None:
    page.shows("#function-table", "No matches.")
    page.shows("#flame-summary", "0 ns")
    page.find("#flame-view").send_keys(Keys.DOWN, Keys.ENTER, Keys.ESCAPE)
    page.find("#function-table").send_keys(Keys.DOWN, Keys.ENTER)
    assert not page.find("#detail").is_displayed()


@check("fast")
def uncounted(page: Page) -> None:
    page.shows("#headline", "5,016 counted calls")
    page.shows("#notes", "2000 samples")
    calls = {row[0]: row[4] for row in page.rows("function")}
    expect([calls[name] for name in ("compare", "memcpy", "[kernel]")], ["5,000", *"\u2013\u2013"])
    expect(page.text("#detail-figures"), "total 600 ms (60.0%)self 500 ms8 calls")
    page.search("memcpy")
    expect(page.text("#detail-figures"), "total 130 ms (13.0%)self 120 ms")
    expect([row[:2] for row in page.rows("caller")], [["work", "\u2013"], ["main", "\u2013"]])
    assert not page.find("#timeline-tab").is_displayed()
    assert not page.find("#lengths").is_displayed()
    expect(page.frame_at(2, 0.2), "work  500 ms (50.0% of all time) · self 400 ms")


@check("train")
def same_as_csv(page: Page) -> None:
    with Path("train/profile.csv").open(encoding="utf-8-sig", newline="") as file:
        expected = list(csv.DictReader(file))
    assert len(expected) > 5
    shown = {}
    for key in (Keys.HOME, Keys.END):
        page.find("#function-table").send_keys(key)
        shown |= {name.rstrip("*"): calls for name, calls in page.columns("function", "Calls")}
    expect(shown, {row["func"]: f"{int(row['ncalls']):,}" for row in expected})
    page.search("main")
    expect(page.frame_at(1, 0.5).split(" (")[0], f"main  {page.rows('function')[0][3]}")
