"""Checks a trace against the Trace Event Format, and prints what speedscope makes of it.

Usage: trace_viewer.py FILE. Each line is `track | stack | start | duration`, in microseconds. As
in speedscope, a track's times count from its first event.
"""

import json
import os
import sys
from decimal import Decimal
from pathlib import Path

from browser import started
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

METADATA_ARGUMENTS = {"process_name": "name", "thread_name": "name", "process_labels": "labels"}

# The page offers its export as a download, of which this takes the text.
CATCH_EXPORT = """
URL.createObjectURL = (blob) => { blob.text().then((text) => { window.exported = text; }); };
HTMLAnchorElement.prototype.click = () => {};
"""


def require(condition: bool, fault: str) -> None:
    if not condition:
        sys.exit(fault)


def check_format(trace: Path) -> None:
    document = json.loads(trace.read_text("utf-8"), parse_float=Decimal)
    require(document["displayTimeUnit"] in ("ms", "ns"), "an unknown unit")
    open_ends: dict[tuple[int, int], list[Decimal]] = {}
    for event in document["traceEvents"]:
        require(type(event["pid"]) is int and type(event["tid"]) is int, f"no ids in {event}")
        if event["ph"] == "M":
            require(METADATA_ARGUMENTS[event["name"]] in event["args"], f"no text in {event}")
            continue
        require(event["ph"] == "X" and event["ts"] >= 0 <= event["dur"], f"no span in {event}")
        ends = open_ends.setdefault((event["pid"], event["tid"]), [])
        while ends and ends[-1] <= event["ts"]:
            ends.pop()
        require(not ends or event["ts"] + event["dur"] <= ends[-1], f"{event} does not nest")
        ends.append(event["ts"] + event["dur"])


def import_and_export(trace: Path) -> str:
    page = Path(os.environ["CALLPROF_TOOLS"], "share/speedscope/index.html")
    with started() as browser:
        wait = WebDriverWait(browser, 60, poll_frequency=0.1)
        browser.get(page.as_uri())
        chooser = wait.until(lambda _: browser.find_element(By.CSS_SELECTOR, "input[type=file]"))
        chooser.send_keys(str(trace.resolve()))
        button = wait.until(lambda _: browser.find_element(By.XPATH, "//div[text()='Export']"))
        browser.execute_script(CATCH_EXPORT + "arguments[0].click();", button)
        exported = wait.until(lambda _: browser.execute_script("return window.exported"))
        for message in browser.get_log("browser"):
            require(message["source"] != "console-api", f"speedscope said {message}")
    return str(exported)


def main() -> None:
    trace = Path(sys.argv[1])
    check_format(trace)
    document = json.loads(import_and_export(trace))
    names = [frame["name"] for frame in document["shared"]["frames"]]
    for track in document["profiles"]:
        stack: list[tuple[str, float]] = []
        for event in track["events"]:
            if event["type"] == "O":
                stack.append((names[event["frame"]].split(' {"ending"')[0], event["at"]))
                continue
            path = ";".join(name for name, _ in stack)
            start = stack.pop()[1] - track["events"][0]["at"]
            end = event["at"] - track["events"][0]["at"]
            print(f"{track['name']} | {path} | {start:.3f} | {end - start:.3f}")


if __name__ == "__main__":
    main()
