"""Uses a report, or the page of a difference, as a reader would: by mouse and by keyboard."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from browser import check_console, ready_seconds, resize
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

FRAME_HEIGHT = 19
NARROW = 390

# Waits for the next picture, so that scrolling and resizing have taken effect.
AFTER_PICTURE = """
const done = arguments[arguments.length - 1];
requestAnimationFrame(() => setTimeout(() => {
  const found = document.querySelector(arguments[0]);
  done(%s);
}));
"""

# The title of each column whose heading can be scrolled wholly into view, clear of the names.
REACHED = """
const view = arguments[0], headings = [...view.querySelectorAll('[role=columnheader]')];
return headings.filter((heading, i) => {
  heading.scrollIntoView({block: 'center', inline: 'end'});
  const {left, right, top, width} = heading.getBoundingClientRect();
  return width && [left + 12, right - 12].every(
    (x) => heading.contains(document.elementFromPoint(x, top + 12)));
}).map((heading) => heading.textContent);
"""


def check(page: str) -> Callable:
    """Marks a function as a check, which starts with `page`.html open."""

    def mark(function: Callable) -> Callable:
        function.page = page
        return function

    return mark


def expect(actual: object, expected: object) -> None:
    assert actual == expected, f"{actual!r} is not {expected!r}"


class Page:
    def __init__(self, browser: WebDriver) -> None:
        self.browser = browser
        self.file = Path()
        self.visits = 0
        browser.set_script_timeout(120)
        resize(browser, 1400, 900)

    def open(self, name: str, address: str = "") -> None:
        """The number makes it a new load, even of the page that is open."""
        self.file = Path(f"{name}.html").resolve()
        self.visits += 1
        self.browser.get(f"{self.file.as_uri()}?{self.visits}#{address}")
        ready_seconds(self.browser)
        # Off the page's controls, where the last check may have left it.
        self.move_to(1, 1).perform()

    def open_narrow(self) -> None:
        """Opens the same page in a frame, as Firefox has no window as narrow as a phone."""
        frame = f'<iframe src="{self.file.name}" width="{NARROW}" height="800"></iframe>'
        Path("narrow.html").write_text(f"<!DOCTYPE html>{frame}")
        self.browser.get(Path("narrow.html").resolve().as_uri())
        self.browser.switch_to.frame(0)
        ready_seconds(self.browser)
        expect(self.browser.execute_script("return innerWidth"), NARROW)

    def wait_for(self, script: str) -> None:
        wait = WebDriverWait(self.browser, 120, poll_frequency=0.02)
        wait.until(lambda _: self.browser.execute_script(f"return {script}"), script)

    def address(self) -> str:
        """The page may have put off writing it, by a timer that runs before this one."""
        return self.browser.execute_async_script(
            "setTimeout(() => arguments[0](location.hash.slice(1)), 100)"
        )

    def reload(self) -> None:
        self.address()
        check_console(self.browser)
        self.browser.refresh()
        ready_seconds(self.browser)

    def back(self) -> None:
        self.browser.execute_async_script(
            "addEventListener('popstate', () => arguments[0](), {once: true}); history.back()"
        )

    def _ask(self, selector: str, expression: str) -> Any:  # noqa: ANN401
        return self.browser.execute_async_script(AFTER_PICTURE % f"found && {expression}", selector)

    def find(self, selector: str) -> WebElement:
        return self._ask(selector, "found") or self.browser.find_element(By.CSS_SELECTOR, selector)

    def click(self, selector: str) -> None:
        self.find(selector).click()

    def text(self, selector: str) -> str:
        text = self._ask(selector, "found.checkVisibility() && found.textContent")
        assert isinstance(text, str), f"{selector} is hidden or missing"
        return text

    def shows(self, selector: str, part: str) -> None:
        text = self.text(selector)
        assert part in text, f"{part!r} is not in {text!r}"

    def rows(self, table: str) -> list[list[str]]:
        return self._ask(
            f"#{table}-table",
            "[...found.querySelectorAll('.body .row')]"
            ".map((row) => [...row.children].map((cell) => cell.textContent))",
        )

    def titles(self, table: str) -> list[str]:
        return self._ask(f"#{table}-table .head", "[...found.children].map((x) => x.textContent)")

    def columns(self, table: str, *titles: str) -> list[list[str]]:
        """Each row's name, and its cells under these titles."""
        all_titles = self.titles(table)
        places = [0, *map(all_titles.index, titles)]
        return [[row[place] for place in places] for row in self.rows(table)]

    def names(self, table: str) -> list[str]:
        return [row[0] for row in self.rows(table)]

    def click_row(self, table: str, name: str) -> None:
        place = self.names(table).index(name) + 1
        self.click(f"#{table}-table .body .row:nth-child({place}) > :first-child")

    def sort(self, table: str, title: str) -> None:
        self.click(f"#{table}-table .head > :nth-child({self.titles(table).index(title) + 1})")

    def reaches_every_column(self, table: str) -> None:
        reached = self.browser.execute_script(REACHED, self.find(f"#{table}-table"))
        expect(reached, self.titles(table))
        assert self._ask("html", "found.scrollWidth <= found.clientWidth"), "it scrolls sideways"

    def press(self, *keys: str) -> None:
        ActionChains(self.browser, duration=0).send_keys(*keys).perform()

    def search(self, text: str) -> None:
        self.browser.execute_script(
            "const box = document.getElementById('search'); box.focus(); box.select()"
        )
        self.press(text or Keys.DELETE)

    def hide(self, text: str) -> None:
        self.find("#hide").send_keys(text, Keys.ENTER)

    def choose(self, label: str, selector: str = "#part") -> None:
        Select(self.find(selector)).select_by_visible_text(label)

    def move_to(self, x: float, y: float) -> ActionChains:
        actions = ActionChains(self.browser, duration=0)
        actions.w3c_actions.pointer_action.move_to_location(int(x), int(y))
        return actions

    def place_in(self, view: str, across: float, down: int) -> tuple[int, int]:
        """A canvas's point on the screen. `across` goes from 0 to 1, and `down` is in pixels."""
        box = self._ask(f"#{view}-view canvas", "found.getBoundingClientRect().toJSON()")
        return int(box["left"] + box["width"] * across), int(box["top"] + down)

    def pixel(self, view: str, across: float, down: int) -> list[int]:
        return self._ask(
            f"#{view}-view canvas",
            "((copy) => (copy.drawImage(found, "
            f"-Math.floor(found.width * {across}), -{down}), "
            "[...copy.getImageData(0, 0, 1, 1).data]))(new OffscreenCanvas(1, 1).getContext('2d'))",
        )

    def point_at(self, depth: int, across: float) -> ActionChains:
        """Moves the mouse into the flame graph."""
        return self.move_to(*self.place_in("flame", across, depth * FRAME_HEIGHT + 5))

    def frame_at(self, depth: int, across: float) -> str:
        """It comes from beside the point, as a mouse that has not moved points at nothing new."""
        x, y = self.place_in("flame", across, depth * FRAME_HEIGHT + 5)
        actions = self.move_to(x, y + 1)
        actions.w3c_actions.pointer_action.move_to_location(x, y)
        actions.perform()
        return self.text("#flame-status")

    def colour_at(self, depth: int, across: float) -> list[int]:
        return self.pixel("flame", across, depth * FRAME_HEIGHT + 3)
