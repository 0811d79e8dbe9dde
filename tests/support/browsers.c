// Starts tests/readers/check_pages.py, if the browser and its driver are installed.
#include "tests/support/browsers.h"

#include "tests/support/shell.h"
#include "tests/support/suite.h"

// Debian's python3-selenium is for Debian's Python, which may not be the first on PATH.
#define PYTHON "/usr/bin/python3 -B "

static const struct {
    const char *name, *probe, *packages;
} browsers[BROWSERS] = {
    [CHROMIUM] = {"chromium", "command -v chromium && command -v chromedriver",
                  "chromium, chromium-driver or python3-selenium"},
    [FIREFOX] = {"firefox", "command -v firefox-esr && ls \"$CALLPROF_TOOLS/bin/geckodriver\"",
                 "firefox-esr, geckodriver or python3-selenium"},
};

void check_pages(enum browser browser, const char *modules) {
    if (shell("%s && " PYTHON "-c 'import selenium'", browsers[browser].probe).status) {
        skip_test(browsers[browser].packages);
    }
    shell_ok(PYTHON "\"$SOURCE/tests/readers/check_pages.py\" %s %s", browsers[browser].name,
             modules);
}
