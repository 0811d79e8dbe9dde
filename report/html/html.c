// Writes the HTML report: the page in page/, with its styles, its scripts and the profile inside.
#include "report/html/html.h"

#include "report/base/embedded.h"
#include "report/html/document.h"
#include "report/html/html_data.h"

#define EMBED(name, file) EMBED_TEXT(name, "report/html/page/" file)

EMBED(report_markup, "page.html");
EMBED(report_styles, "report.css");

// In the order in which they run.
// clang-format off
#define EACH_SCRIPT(DO) \
    DO(edges) DO(hiding_owners) DO(hiding_gains) DO(hiding_paths) DO(hiding) DO(tables) \
    DO(parts) DO(time_kinds) DO(bottom_up) DO(call_paths) DO(single_calls) DO(histogram) \
    DO(slowest) DO(source) DO(siblings) DO(detail) DO(functions) DO(timeline_lanes) \
    DO(timeline_painter) DO(timeline_gestures) DO(timeline_call) DO(timeline) DO(threads) \
    DO(timers) DO(overviews) DO(header) DO(hide_bar) DO(page)
// clang-format on

#define EMBED_SCRIPT(name) EMBED(report_script_##name, #name ".js");
EACH_SCRIPT(EMBED_SCRIPT)

#define LIST_SCRIPT(name) report_script_##name,
static const char *const scripts[] = {EACH_SCRIPT(LIST_SCRIPT) NULL};

bool html_write(FILE *out, const struct report *report, GError **error) {
    const char *rest = document_begin(out, report_markup, report_styles);
    if (!html_data_write(out, report, error)) return false;
    document_end(out, rest, scripts);
    return true;
}
