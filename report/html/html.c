// Writes the HTML report: the page in page/, with its styles, its scripts and the profile inside.
#include "report/html/html.h"

#include "report/base/embedded.h"
#include "report/html/document.h"
#include "report/html/html_data.h"

#define EMBED(name, file) EMBED_TEXT(name, "report/html/page/" file)

EMBED(html_page, "page.html");
EMBED(html_functions, "functions.js");
EMBED(html_overviews, "overviews.js");
EMBED(html_start, "page.js");

static const char *const scripts[] = {html_functions, html_overviews, html_start, NULL};

bool html_write(FILE *out, const struct report *report, GError **error) {
    const char *rest = document_begin(out, html_page, "");
    if (!html_data_write(out, report, error)) return false;
    document_end(out, rest, scripts);
    return true;
}
