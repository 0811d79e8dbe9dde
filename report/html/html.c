// Writes the HTML report: the page in html/, with its styles, its scripts and the profile inside.
#include <string.h>

#include "report/base/embedded.h"
#include "report/html/html.h"
#include "report/html/html_data.h"

#define EMBED(name, file) EMBED_TEXT(name, "report/html/page/" file)

EMBED(html_page, "page.html");
EMBED(html_styles, "page.css");
EMBED(html_text, "text.js");
EMBED(html_profile, "profile.js");
EMBED(html_path_tree, "path_tree.js");
EMBED(html_flame_painter, "flame_painter.js");
EMBED(html_flame_graph, "flame_graph.js");
EMBED(html_table, "table.js");
EMBED(html_functions, "functions.js");
EMBED(html_overviews, "overviews.js");
EMBED(html_start, "page.js");

static const char *const scripts[] = {
    html_text,  html_profile,   html_path_tree, html_flame_painter, html_flame_graph,
    html_table, html_functions, html_overviews, html_start,
};

// Writes the page from `rest` up to a comment that marks a place in it. Returns what follows that.
static const char *write_up_to(FILE *out, const char *rest, const char *marker) {
    const char *place = strstr(rest, marker);
    g_assert(place);
    fwrite(rest, 1, (size_t)(place - rest), out);
    return place + strlen(marker);
}

bool html_write(FILE *out, const struct report *report, GError **error) {
    const char *rest = write_up_to(out, html_page, "<!-- styles -->");
    fprintf(out, "<style>\n%s</style>", html_styles);
    rest = write_up_to(out, rest, "<!-- profile -->");
    if (!html_data_write(out, report, error)) return false;
    rest = write_up_to(out, rest, "<!-- scripts -->");
    for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++) {
        fprintf(out, "<script>\n%s</script>\n", scripts[i]);
    }
    fputs(rest, out);
    return true;
}
