"""Checks in headless Chromium that no figure on a page of `callprof bench` is out of sight."""

import sys
from pathlib import Path

from browser import check_console, resize, started

RIGHT_EDGES = """
return [...document.querySelectorAll('h1, td, dd, circle')]
    .map((element) => element.getBoundingClientRect().right)
"""


def main() -> None:
    with started() as browser:
        for page in sys.argv[1:]:
            for width in (390, 1200):
                resize(browser, width, 800)
                browser.get(Path(page).resolve().as_uri())
                edges = browser.execute_script(RIGHT_EDGES)
                assert min(edges) > 0, f"{page} hides something at {width} pixels"
                whole = browser.execute_script("return document.documentElement.scrollWidth")
                assert max(whole, *edges) <= width, f"{page} overflows {width} pixels"
                check_console(browser)


if __name__ == "__main__":
    main()
