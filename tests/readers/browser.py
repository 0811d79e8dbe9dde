"""Starts headless browsers. As a program, it times a report: browser.py ready|pan BROWSER FILE."""

import os
import shutil
import sys
from pathlib import Path

from selenium.webdriver import Chrome, ChromeOptions, Firefox, FirefoxOptions
from selenium.webdriver.chrome.service import Service as ChromeService
from selenium.webdriver.firefox.service import Service as FirefoxService
from selenium.webdriver.remote.webdriver import WebDriver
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
    "--disable-site-isolation-trials",  # with the next, it saves starting a process for each page
    "--disable-features=BackForwardCache,RenderDocument,SpareRendererForSitePerProcess",
]

FIREFOX_PREFERENCES = {
    "general.smoothScroll": False,
    "fission.autostart": False,  # each process that it saves is a second of the tests' time
    "dom.ipc.processPrelaunch.enabled": False,
    "network.dns.disabled": True,  # so that it reaches none of its maker's services
}

# Pans a timeline that shows half of the run by the wheel, once in each frame.
PAN = """
const done = arguments[0], view = document.getElementById('timeline-view'), times = [];
view.dispatchEvent(new KeyboardEvent('keydown', {key: 'w'}));
const step = () => {
  if (times.push(performance.now()) > 130) return done((times.at(-1) - times[10]) / 120);
  view.dispatchEvent(new WheelEvent('wheel', {deltaX: times.length % 40 < 20 ? 9 : -9}));
  requestAnimationFrame(step);
};
requestAnimationFrame(step);
"""


def started() -> Chrome:
    options = ChromeOptions()
    options.binary_location = shutil.which("chromium")
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    for flag in FLAGS:
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium does not start as root without it
    return Chrome(service=ChromeService(shutil.which("chromedriver")), options=options)


def started_firefox() -> Firefox:
    options = FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    options.add_argument("--headless")
    for name, value in FIREFOX_PREFERENCES.items():
        options.set_preference(name, value)
    cache = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    tools = os.environ.get("CALLPROF_TOOLS") or Path(cache, "callprof/tools")  # as in scripts/setup
    driver = Path(tools, "bin/geckodriver")
    return Firefox(service=FirefoxService(str(driver), log_path=os.devnull), options=options)


BROWSERS = {"chromium": started, "firefox": started_firefox}


def resize(browser: WebDriver, width: int, height: int) -> None:
    """Sets the page's size. In Chromium it can be smaller than that of any window."""
    if isinstance(browser, Chrome):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    else:
        frame = browser.execute_script(
            "return [outerWidth - innerWidth, outerHeight - innerHeight]"
        )
        browser.set_window_size(width + frame[0], height + frame[1])


def check_console(browser: WebDriver) -> None:
    """Uncaught exceptions and attempts to fetch anything both appear in Chromium's console.

    Firefox's driver cannot read a console, so there the page's own notice of a fault has to do.
    """
    if isinstance(browser, Chrome):
        messages = browser.get_log("browser")
    else:
        messages = browser.execute_script("return document.getElementById('fault')?.textContent")
    if messages:
        raise RuntimeError(f"the page logged {messages}")


def ready_seconds(browser: WebDriver) -> float:
    """Waits for the first picture. Fails at once if the page has logged an error."""

    def ready_ms(_: WebDriver) -> str | None:
        check_console(browser)
        return browser.execute_script("return document.body.dataset.readyMs")

    return float(WebDriverWait(browser, 120, poll_frequency=0.02).until(ready_ms)) / 1000


def main(figure: str, name: str, report: str) -> None:
    with BROWSERS[name]() as browser:
        resize(browser, 1920, 1080)
        browser.get(Path(report).resolve().as_uri() + ("#tab=timeline" if figure == "pan" else ""))
        seconds = ready_seconds(browser)
        print(browser.execute_async_script(PAN) if figure == "pan" else seconds)
        check_console(browser)


if __name__ == "__main__":
    main(*sys.argv[1:])
