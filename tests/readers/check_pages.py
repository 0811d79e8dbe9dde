"""Runs checks of pages in one browser: check_pages.py BROWSER MODULE[.CHECK]..."""

import importlib
import sys
import traceback

from browser import BROWSERS, check_console
from page_driver import Page


def chosen_checks(names: list[str]) -> list:
    checks = []
    for name in names:
        module, _, only = name.partition(".")
        defined = vars(importlib.import_module(module))
        found = [
            each for key, each in defined.items() if hasattr(each, "page") and only in ("", key)
        ]
        assert found, f"{name} has no checks"
        checks += found
    return checks


def main(browser_name: str, *names: str) -> int:
    failures = 0
    with BROWSERS[browser_name]() as browser:
        page = Page(browser)
        for check in chosen_checks(list(names)):
            try:
                page.open(check.page)
                check(page)
                check_console(browser)
            except Exception as error:  # the other checks still have something to say
                failures += 1
                frames = traceback.extract_tb(error.__traceback__)
                line = next((each.lineno for each in frames if each.name == check.__name__), 0)
                print(
                    f"{check.__module__}.{check.__name__}:{line}: {error!r:.400}", file=sys.stderr
                )
                browser.save_screenshot(f"{check.__name__}.png")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
