// Has the checks in tests/readers/ use pages in a headless browser.
#ifndef CALLPROF_TESTS_BROWSERS_H
#define CALLPROF_TESTS_BROWSERS_H

enum browser { CHROMIUM, FIREFOX, BROWSERS };

// Runs every check of these Python modules, whose names are separated by spaces, on the pages in
// the current folder. Starting a browser takes seconds, so one serves them all.
void check_pages(enum browser browser, const char *modules);

#endif
