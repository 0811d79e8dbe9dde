"""Checks of work and waiting, the bottom-up graph, hiding, threads, sections and source."""

from page_driver import Page, check, expect
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By


@check("threads")
def one_switch_turns_the_table_and_the_graph(page: Page) -> None:
    expect(page.text("#time-kinds [aria-pressed=true]"), "Work")
    rows = page.columns("function", "Work %", "Work", "+ callees")
    expect(
        rows[:2],
        [["crunch", "90.9%", "60.0 ms", "60.0 ms"], ["fetch", "4.5%", "3.00 ms", "3.00 ms"]],
    )
    expect(rows[2], ["serve", "4.5%", "3.00 ms", "66.0 ms"])
    assert page.frame_at(2, 0.5).startswith("crunch  60.0 ms (90.9% of all work)")
    page.find("#time-kinds [value=waiting]").send_keys(Keys.SPACE)
    expect(page.columns("function", "Waiting")[:2], [["sleeper", "900 ms"], ["fetch", "297 ms"]])
    assert page.frame_at(2, 0.9).startswith("fetch  297 ms (24.8% of all waiting)")
    page.click("#time-kinds [value=both]")
    expect(page.columns("function", "Self")[:2], [["sleeper", "900 ms"], ["fetch", "300 ms"]])
    page.back()
    expect(page.text("#time-kinds [aria-pressed=true]"), "Waiting")


@check("sample")
def a_division_among_paths_is_called_an_estimate(page: Page) -> None:
    expect(page.text("#time-kinds [aria-pressed=true]"), "Both")
    page.click("#time-kinds [value=work]")
    page.shows("#flame-summary", "1.94 µs of work · ~ divided among paths by estimate")
    assert page.frame_at(3, 0.5).startswith("b  ~1.85 µs")


@check("cpu")
def a_clock_that_sees_no_waiting_has_no_switch(page: Page) -> None:
    page.open("cpu", "time=waiting")
    assert not page.find("#time-kinds").is_displayed()
    assert "Blocked" not in page.titles("function")
    expect(page.columns("function", "Self")[0], ["b", "2.00 µs"])


@check("fast")
def the_graph_turns_bottom_up(page: Page) -> None:
    page.click("#flame-turn")
    expect(page.frame_at(1, 0.2), "work  500 ms (50.0% of all time) · its own")
    expect(page.frame_at(2, 0.2), "main  400 ms (40.0% of all time) · spent in work on this path")
    assert page.frame_at(2, 0.45).startswith("compare  100 ms")
    page.point_at(2, 0.45).click().perform()
    page.reload()
    assert page.frame_at(3, 0.9).startswith("main  100 ms")


@check("fast")
def a_library_is_hidden_and_comes_back(page: Page) -> None:
    page.click_row("function", "memcpy")
    page.click("#detail-actions button")
    page.shows("#hidden", "libc.so.6 2 functions")
    expect(
        page.columns("function", "Self")[:3],
        [["work", "590 ms"], ["compare", "260 ms"], ["main", "140 ms"]],
    )
    assert page.frame_at(2, 0.7).startswith("compare  360 ms")
    page.shows("#source-remark", "120 ms (20.3%) has no line.")
    page.hide("nothing")
    page.reload()
    page.shows("#hidden", "nothing matches nothing")
    page.find("#hidden button").send_keys(Keys.ENTER)
    assert "memcpy" in page.names("function")


@check("fast")
def the_source_shows_its_hot_lines(page: Page) -> None:
    def lines() -> list[list[str]]:
        found = page.find("#source-lines").find_elements(By.CLASS_NAME, "line")
        script = "return arguments[0].map((line) => [...line.children].map((x) => x.textContent))"
        return page.browser.execute_script(script, found)

    expect(page.text("#holds-source"), "Holds source text")
    page.shows("#notes", "--no-source")
    expect(
        lines()[:4],
        [
            ["", "", "3", "void work(void) {"],
            ["60.0%", "300 ms", "4", "    sum += left *   right;"],
            ["10.0%", "50.0 ms", "5", "    -count;"],
            ["", "", "6", "}"],
        ],
    )
    assert ["24.0%", "120 ms", "2", "    </script><img src=x onerror=alert(1)>\\x1b"] in lines()
    expect(page.browser.find_elements(By.TAG_NAME, "img"), [])
    page.click_row("function", "tiny")
    page.shows("#source-remark", "No sample fell in it.")
    page.open("no-source")
    assert not page.find("#holds-source").is_displayed()
    expect(lines()[:2], [["60.0%", "300 ms", "4", ""], ["10.0%", "50.0 ms", "5", ""]])
    page.shows("#source-remark", "left out by --no-source")


@check("threads")
def threads_of_one_kind_share_a_row_that_opens(page: Page) -> None:
    kind = "pool-# · serve · 2 threads"
    page.click("#threads-tab")
    rows = [
        [f"▸{kind}", "44.0 ms", "6"],
        ["other · tid 43", "22.0 ms", "3"],
        ["pool-9 · tid 44idle", "0 ns", "1"],
    ]
    expect(page.columns("thread", "Work", "Calls"), rows)
    page.find("#thread-table").send_keys(Keys.DOWN, Keys.ENTER)
    page.reload()
    expect(
        page.names("thread")[:4],
        [f"▾{kind}", "all 2 together", "pool-1 · tid 41", "pool-2 · tid 42"],
    )
    page.click_row("thread", "all 2 together")
    expect(page.columns("function", "Work", "Calls")[0], ["crunch", "40.0 ms", "2"])
    page.back()
    page.choose("name", "#grouping")
    expect(page.names("thread"), ["▸pool-# · 3 threads", "other · tid 43"])
    page.choose("start function", "#grouping")
    expect(page.names("thread"), ["▸serve · 3 threads", "pool-9 · tid 44idle"])
    page.search("tid 42")
    expect(page.names("thread"), ["▾serve · 3 threads", "all 3 together", "pool-2 · tid 42"])
    page.click_row("thread", "all 3 together")
    expect(page.find("#part option:checked").get_property("text"), "serve · 3 threads")


@check("threads")
def a_slow_section_names_what_took_longer(page: Page) -> None:
    page.click("#sections-tab")
    culprits = [
        ["episode_7", "crunch +60.0 ms of work"],
        ["episode_3", "fetch +40.0 ms"],
        ["episode_1", ""],
    ]
    expect(page.columns("section", "Took longer")[:3], culprits)
    page.click_row("section", "episode_7")
    page.shows("#sibling-summary", "1.50 \u00d7 the median of 121 ms")
    rows = page.columns("sibling", "Extra", "Work", "Usually", "Calls", "Usual calls")
    expect(rows[0], ["crunch", "+60.0 ms", "80.0 ms", "20.0 ms", "4", "1"])
    page.choose("episode_3")
    page.click("#time-kinds [value=waiting]")
    expect(page.columns("sibling", "Extra")[0], ["fetch", "+40.0 ms"])
    page.click_row("sibling", "serve")
    expect(page.text("#detail-name"), "serve")
