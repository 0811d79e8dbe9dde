"""Checks that the report keeps the reader's place, and says what its figures are."""

from page_driver import Page, check, expect
from selenium.webdriver import Keys


@check("sample")
def the_address_holds_the_whole_view(page: Page) -> None:
    def view() -> list:
        pressed = [
            page.find(f"#flame-{x}").get_attribute("aria-pressed") for x in ("merge", "fold")
        ]
        texts = [page.text(selector) for selector in ("#detail-name", "#theme", "#flame-summary")]
        search = page.find("#search").get_property("value")
        return [*pressed, *texts, search, page.names("function"), page.frame_at(2, 0.5)]

    page.click_row("function", "f")
    page.click("#flame-merge")
    page.click("#flame-fold")
    page.point_at(2, 0.05).click().perform()
    page.search("f")
    page.sort("function", "Calls")
    page.sort("function", "Calls")
    page.click("#theme")
    before = view()
    expect(before[:4], ["true", "true", "leafmostly overhead", "Light"])
    expect(before[5:7], ["f", ["leaf*", "f"]])
    assert before[7].startswith("leaf  5 ns")
    page.reload()
    expect(view(), before)
    page.open("sample", page.address())
    expect(view(), before)


@check("helper")
def the_address_follows_the_drop_down(page: Page) -> None:
    page.choose("helper · tid 42")
    expect(page.address(), "part=thread-1")
    page.choose("Whole run")
    page.click("#theme")
    page.back()
    expect(page.names("function"), ["main"])
    expect(page.text("#theme"), "Light")
    page.reload()
    expect(page.find("#part").get_property("value"), "thread-1")
    page.back()
    page.shows("#part-note", "Section step")


@check("helper")
def addresses_of_the_first_release_still_lead_there(page: Page) -> None:
    page.open("helper", "tab=functions&part=thread-0&selected=2")
    expect(page.text("#detail-name"), "f")
    expect(page.find("#part").get_property("value"), "thread-0")
    page.open("helper", "tab=sections&part=all-0&selected=null")
    expect(page.names("section"), ["step"])
    page.click("#functions-tab")
    expect(page.text("#detail-name"), "b")


@check("stall")
def an_address_that_makes_no_sense_gives_the_usual_view(page: Page) -> None:
    names = page.names("function")
    nonsense = (
        "part=__proto__&selected=99999&merge=-1&zoom=9x999999.x.%00&time=constructor&theme=<b>"
        "&sort-function=-nothing&from=9&to=1&call=long-99999&hide="
    )
    page.open("stall", f"tab=toString&{nonsense}")
    expect(page.names("function"), names)
    page.click("#timeline-tab")
    page.shows("#timeline-range", "(1.01 s)")


@check("sample")
def a_held_key_does_not_outrun_the_address(page: Page) -> None:
    page.browser.execute_script(
        "for (const key of [...Array(150).fill(['ArrowDown', 'ArrowUp']).flat(), 'End'])"
        "  arguments[0].dispatchEvent(new KeyboardEvent('keydown', {key}))",
        page.find("#function-table"),
    )
    expect(page.address(), "selected=1")


@check("throttled")
def partial_counts_are_marked_everywhere(page: Page) -> None:
    expect(page.columns("function", "Calls")[:2], [["b+", "2+"], ["a", "2"]])
    page.shows("#detail-figures", "2+ calls")
    expect(page.columns("caller", "Calls"), [["a", "2+"]])
    expect(page.columns("callee", "Calls"), [["a", "1+"]])
    assert " · 1 call · " in page.frame_at(2, 0.5)
    assert " · 1+ calls · " in page.frame_at(3, 0.5)
    page.shows("#flame-status", "throttled")
    assert " · 1+ calls · " in page.frame_at(4, 0.2), "the path goes through a throttled function"
    page.click_row("function", "a")
    expect(page.columns("caller", "Calls"), [["main", "1"], ["b+", "1+"]])


@check("sample")
def the_zoom_stays_when_recursion_is_folded(page: Page) -> None:
    page.point_at(2, 0.992).click().perform()
    page.point_at(3, 0.3).click().perform()
    page.click("#flame-fold")
    assert page.frame_at(2, 0.5).startswith("f  35 ns")
    page.point_at(3, 0.05).click().perform()
    page.click("#flame-fold")
    assert page.frame_at(5, 0.9).startswith("leaf  5 ns")


@check("sample")
def the_selection_outlasts_a_search(page: Page) -> None:
    page.search("f")
    page.click_row("function", "leaf*")
    page.search("")
    page.shows("#function-table [aria-selected=true]", "leaf")
    page.search("mai")
    page.press(Keys.BACKSPACE * 3)
    expect(len(page.names("function")), 5)
    expect(page.text("#detail-name"), "main")


@check("sample")
def a_double_click_acts_once(page: Page) -> None:
    page.click_row("function", "a")
    actions = page.move_to(1, 1).move_to_element(page.find("#callee-table .body .name"))
    actions.double_click().perform()
    expect(page.text("#detail-name"), "b")
    # Zooming to a deep frame scrolls the graph, which brings another frame under the pointer.
    page.open("chain")
    name = page.frame_at(12, 0.3).split()[0]
    page.point_at(12, 0.3).double_click().perform()
    expect(page.text("#detail-name"), name)
    assert not page.frame_at(12, 0.3).startswith(f"{name} "), "nothing moved, so this shows nothing"


@check("threads")
def a_phone_reaches_every_column(page: Page) -> None:
    page.open_narrow()
    assert page.find("#function-table .body .name").size["width"] > 120
    for table in ("function", "caller", "callee"):
        page.reaches_every_column(table)
    for tab, table in {"threads": "thread", "sections": "section", "timers": "timer"}.items():
        page.click(f"#{tab}-tab")
        page.reaches_every_column(table)
    page.click("#run-tab")
    page.reaches_every_column("process")
    view = page.find("#process-table")
    scrolled = view.get_property("scrollLeft")
    view.send_keys(Keys.LEFT)
    assert view.get_property("scrollLeft") < scrolled
    page.open("stall")
    page.open_narrow()
    page.click("#stall")
    page.reaches_every_column("part")


@check("overloads")
def namesakes_can_be_told_apart(page: Page) -> None:
    names = [
        "app::put(int)",
        "app::put(basic_string const&)",
        "vector::size \u2039int\u203a",
        "vector::size \u2039long\u203a",
        "Table::get \u2039one\u203a",
        "Table::get \u2039two\u203a",
        "helper left.c:1",
        "helper right.c:1",
    ]
    expect(page.names("function")[:8], names)
    assert page.frame_at(2, 0.05).startswith("app::put(int)  ")
    page.click_row("function", "main")
    expect(page.names("callee")[:8], names)


@check("threads")
def sections_sort_by_their_numbers(page: Page) -> None:
    page.click("#sections-tab")
    page.sort("section", "Section")
    expect(page.names("section"), [f"episode_{number}" for number in range(1, 12)])


@check("threads")
def timers_over_the_whole_say_why(page: Page) -> None:
    page.click("#timers-tab")
    rows = [["▾root", "100.0%", "\u2013"], ["serve", "300.0%", "3.00 s"]]
    expect(page.columns("timer", "Of run", "Self"), rows)
    page.shows("#timer-note", "sums the time of all threads")


@check("threads")
def warnings_fold_away(page: Page) -> None:
    top = page.find("#flame").location["y"]
    page.find("#notes-toggle").send_keys(Keys.ENTER)
    page.reload()
    expect(page.text("#notes-toggle"), "3 warnings")
    assert page.find("#flame").location["y"] < top - 60
    page.click("#notes-toggle")
    page.shows("#notes", "Warning: number 2")
