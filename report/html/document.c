// Puts the styles, the data and the scripts into a page's markup.
#include "report/html/document.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

#include "report/base/embedded.h"
#include "report/model/amount.h"

#define EMBED(name, file) EMBED_TEXT(name, "report/html/page/" file)

EMBED(html_styles, "page.css");
EMBED(html_text, "text.js");
EMBED(html_state, "state.js");
EMBED(html_theme, "theme.js");
EMBED(html_profile, "profile.js");
EMBED(html_names, "names.js");
EMBED(html_canvas, "canvas.js");
EMBED(html_path_tree, "path_tree.js");
EMBED(html_flame_painter, "flame_painter.js");
EMBED(html_flame_graph, "flame_graph.js");
EMBED(html_table, "table.js");

static const char *const common_scripts[] = {
    html_text,      html_state,         html_theme,       html_profile, html_names, html_canvas,
    html_path_tree, html_flame_painter, html_flame_graph, html_table,   NULL,
};

// Writes the page from `rest` up to a comment that marks a place in it. Returns what follows that.
static const char *write_up_to(FILE *out, const char *rest, const char *marker) {
    const char *place = strstr(rest, marker);
    g_assert(place);
    fwrite(rest, 1, (size_t)(place - rest), out);
    return place + strlen(marker);
}

const char *document_begin(FILE *out, const char *markup, const char *styles) {
    const char *rest = write_up_to(out, markup, "<!-- styles -->");
    fprintf(out, "<style>\n%s%s</style>", html_styles, styles);
    return write_up_to(out, rest, "<!-- profile -->");
}

// Only `<` can end a script element or change how it is parsed, and JSON has it only in strings.
static int write_escaped(const char *text, size_t size, void *out) {
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '<') {
            fputs("\\u003c", out);
        } else {
            putc_unlocked(text[i], out);
        }
    }
    return 0;
}

void document_write_block(FILE *out, const char *id, const json_t *value) {
    fprintf(out, OPEN_BLOCK("%s"), id);
    json_dump_callback(value, write_escaped, out, JSON_COMPACT);
    fputs(CLOSE_BLOCK, out);
}

void document_describe(FILE *out, const json_t *description) {
    document_write_block(out, "description", description);
}

json_t *document_amount(uint64_t amount) {
    return is_measured(amount) ? json_integer((json_int_t)MIN(amount, INT64_MAX)) : json_null();
}

void document_add_amount(FILE *out, uint64_t amount) {
    if (is_measured(amount)) {
        fprintf(out, ",%" PRIu64, amount);
    } else {
        fputs(",null", out);
    }
}

static void write_scripts(FILE *out, const char *const *scripts) {
    for (; *scripts; scripts++) fprintf(out, "<script>\n%s</script>\n", *scripts);
}

void document_end(FILE *out, const char *rest, const char *const *scripts) {
    rest = write_up_to(out, rest, "<!-- scripts -->");
    write_scripts(out, common_scripts);
    write_scripts(out, scripts);
    fputs(rest, out);
}
