"""Opens an HTML report in headless Chromium. As a program, prints the seconds until it is ready."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from selenium.webdriver import Chrome, ChromeOptions
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.support.wait import WebDriverWait

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-smooth-scrolling",
    "--disable-dev-shm-usage",
]


def resize(browser: Chrome, width: int, height: int) -> None:
    """Sets the page's size, which can be smaller than that of any window."""
    metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)


def ready_seconds(browser: Chrome) -> float:
    """Waits for the first picture. Fails at once if the page has logged an error."""

    def ready_ms(_: Chrome) -> str | None:
        check_console(browser)
        return browser.execute_script("return document.body.dataset.readyMs")

    return float(WebDriverWait(browser, 60, poll_frequency=0.1).until(ready_ms)) / 1000


def check_console(browser: Chrome) -> None:
    """Uncaught exceptions and attempts to fetch anything both appear in the console."""
    if messages := browser.get_log("browser"):
        raise RuntimeError(f"the page logged {messages}")


def started() -> Chrome:
    options = ChromeOptions()
    options.binary_location = shutil.which("chromium")
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    for flag in FLAGS:
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium does not start as root without it
    return Chrome(service=Service(shutil.which("chromedriver")), options=options)


@contextmanager
def opened(report: Path) -> Iterator[Chrome]:
    with started() as browser:
        resize(browser, 1400, 900)
        browser.get(report.resolve().as_uri())
        ready_seconds(browser)
        yield browser
        check_console(browser)


if __name__ == "__main__":
    with opened(Path(sys.argv[1])) as page:
        print(ready_seconds(page))
