"""Checks of single calls: the histogram, the slowest calls and the timeline."""

from urllib.parse import parse_qs

from page_driver import Page, check, expect
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin

LINE_HEIGHT = 20
# The lines of the stall's timeline, from the top.
AXIS, SECTION, HEADING, INNERMOST, PHASE, MAIN, HANDLE, LOOK_UP, LOCK, OTHER_HEADING = range(10)


def place(page: Page, line: int, across: float) -> tuple[int, int]:
    return page.place_in("timeline", across, line * LINE_HEIGHT + 8)


def span_at(page: Page, line: int, across: float) -> str:
    page.move_to(*place(page, line, across)).perform()
    return page.text("#timeline-status")


def drag(page: Page, line: int, start: float, end: float) -> None:
    actions = page.move_to(*place(page, line, start)).click_and_hold()
    actions.w3c_actions.pointer_action.move_to_location(*place(page, line, end))
    actions.release().perform()


def expect_range(page: Page, from_ms: float, to_ms: float) -> None:
    """A mouse is exact only to a pixel."""
    fields = parse_qs(page.address())
    shown = [int(fields[name][0]) / 1e6 for name in ("from", "to")]
    assert max(abs(shown[0] - from_ms), abs(shown[1] - to_ms)) < (to_ms - from_ms) / 50, shown


def tint(page: Page, line: int, across: float) -> str:
    red, _, blue, _ = page.pixel("timeline", across, line * LINE_HEIGHT + 3)
    return "work" if red > blue + 40 else "blocked" if blue > red + 40 else "neither"


@check("stall")
def the_histogram_shows_the_one_slow_call(page: Page) -> None:
    page.click_row("function", "handle")
    expect(page.text("#lengths-scope"), "1,001 calls returned")
    expect(page.text("#percentiles"), "p50 20.0 µsp90 20.0 µsp99 20.0 µsmax 52.0 ms")
    expect(page.text("#histogram > :first-child"), "p50p90p99")
    page.find("#histogram").send_keys(Keys.RIGHT)
    expect(page.text("#histogram-status"), "1,000 calls (99.9%) took 16.4 µs to 20.5 µs")
    ActionChains(page.browser, 0).move_to_element(page.find("#histogram > :last-child")).perform()
    expect(page.text("#histogram-status"), "1 call (0.1%) took 50.3 ms to 58.7 ms")
    page.choose("step")
    page.shows("#percentiles", "max <52.0 ms")
    assert ["handle", "<52.0 ms"] in page.columns("function", "Max")
    page.choose("Whole run")
    page.click_row("function", "lock")
    page.find("#histogram").send_keys(Keys.RIGHT)
    expect(page.text("#histogram-status"), "1,000 calls (99.9%) took under 512 ns")


@check("stall")
def a_slow_call_opens_in_the_timeline(page: Page) -> None:
    page.click_row("function", "handle")
    item = "52.0 ms49.0 ms in lock, mostly blocked"
    where = "at 107 ms · worker · tid 41 · rank 1, pid 40 · section step"
    expect(page.text("#slowest-calls"), item + where)
    page.find("#slowest-calls button").send_keys(Keys.ENTER)
    page.reload()
    expect_range(page, 81, 185)
    expect(page.text("#call-name"), "handle took 52.0 ms")
    expect(page.text("#call-stack"), "main > handle")
    expect(
        page.columns("part", "Total", "Blocked")[1:],
        [["look_up", "50.0 ms", "49.0 ms"], ["lock", "49.0 ms", "49.0 ms"]],
    )
    page.shows(
        "#timeline-dropped", "calls shorter than 100 µs were dropped · 1 process has no timeline"
    )
    expect(span_at(page, LOCK, 0.5), "lock  49.0 ms at 109 ms · blocked 49.0 ms")
    assert span_at(page, INNERMOST, 0.5).startswith("lock  ")
    assert span_at(page, SECTION, 0.5).startswith("step  70.0 ms at 97.0 ms")
    assert span_at(page, PHASE, 0.5).startswith("reply  60.0 ms")
    assert span_at(page, OTHER_HEADING + 2, 0.5).startswith("save  49.0 ms")
    expect(
        [tint(page, INNERMOST, across) for across in (0.2, 0.6, 0.9)], ["work", "blocked", "work"]
    )
    page.hide("look_up")
    assert span_at(page, LOOK_UP, 0.5).startswith("lock  ")
    expect(page.names("part"), ["handle", "lock"])
    page.click_row("part", "lock")
    expect(page.text("#detail-name"), "lock")


@check("stall")
def a_slow_call_that_the_timeline_dropped_is_drawn_alone(page: Page) -> None:
    page.click_row("function", "brief")
    page.click("#slowest-calls button")
    page.shows("#call-remark", "shorter than the calls that the timeline keeps")
    assert span_at(page, INNERMOST + 1, 0.5).startswith("brief  50.0 µs at 507 ms")


@check("stall")
def the_mouse_zooms_and_pans_the_timeline(page: Page) -> None:
    page.click("#timeline-tab")
    drag(page, AXIS, 0.05, 0.25)
    expect_range(page, 50, 252)
    drag(page, MAIN, 0.5, 0.4)
    expect_range(page, 70, 272)
    assert not page.find("#call").is_displayed(), "a drag is no click"
    origin = ScrollOrigin.from_viewport(*place(page, MAIN, 0.25))
    wheel = ActionChains(page.browser, 0)
    wheel.key_down(Keys.CONTROL).perform()
    wheel.scroll_from_origin(origin, 0, -50).perform()
    wheel.key_up(Keys.CONTROL).perform()
    page.wait_for("new URLSearchParams(location.hash.slice(1)).get('from') > 80e6")
    expect_range(page, 90, 212)
    page.move_to(*place(page, LOCK, 0.4)).double_click().perform()
    expect(page.text("#call-name"), "lock took 49.0 ms")
    expect_range(page, 84.5, 182.5)
    page.back()
    expect_range(page, 90, 212)
    page.move_to(*place(page, HEADING, 0.5)).click().perform()
    page.reload()
    assert span_at(page, INNERMOST + 1, 0.5).startswith("saver · tid 42")
    page.click("#timeline-reset")
    page.move_to(*place(page, SECTION, 0.13)).click().perform()
    page.shows("#part-note", "Section step")


@check("stall")
def the_keyboard_zooms_and_pans_the_timeline(page: Page) -> None:
    page.find("#stall").send_keys(Keys.ENTER)
    page.press(Keys.DOWN, Keys.LEFT)
    page.shows("#timeline-status", "parse  1.00 ms")
    page.press(Keys.ENTER)
    expect(page.text("#call-stack"), "main > handle > parse")
    page.press(Keys.ENTER)
    expect_range(page, 106.5, 108.5)
    page.press("d")
    expect_range(page, 106.9, 108.9)
    page.press("w")
    expect_range(page, 107.3, 108.5)
    page.press("sa")
    expect_range(page, 106.5, 108.5)
    page.press(Keys.ESCAPE)
    page.shows("#timeline-range", "(1.01 s)")
