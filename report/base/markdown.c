// Writes Markdown tables and paragraphs, escaping whatever would be read as markup.
#include "report/base/markdown.h"

#include <string.h>

static void write_escaped(FILE *out, const char *text) {
    for (; *text; text++) {
        if (strchr("\\`*_[]<>|&~$#@", *text)) fputc('\\', out);
        fputc(*text, out);
    }
}

static size_t longest_backtick_run(const char *text) {
    size_t longest = 0;
    for (size_t run = 0; (text = strchr(text, '`')); text += run) {
        run = strspn(text, "`");
        longest = MAX(longest, run);
    }
    return longest;
}

// Unlike escapes, a code span also keeps `@name`, `#12` and `www.name` from becoming links.
static void write_code(FILE *out, const char *text) {
    if (!*text) return;
    size_t backticks = longest_backtick_run(text);
    g_autofree char *fence = g_strnfill(backticks + 1, '`');
    // A reader takes one space off each end, if both have one.
    const char *padding = backticks > 0 || *text == ' ' ? " " : "";
    fprintf(out, "%s%s", fence, padding);
    for (; *text; text++) {
        if (*text == '|') fputc('\\', out);
        fputc(*text, out);
    }
    fprintf(out, "%s%s", padding, fence);
}

static void write_row(FILE *out, struct grid_contents grid, const bool *shown, size_t row) {
    // GitHub shows no coloured text.
    static const char *const discs[] = {
        [GRID_PLAIN] = "", [GRID_BAD] = "🔴 ", [GRID_GOOD] = "🟢 "};
    for (size_t i = 0; i < grid.column_count; i++) {
        if (!shown[i]) continue;
        const char *text = grid.cells[row * grid.column_count + i];
        fprintf(out, "| %s", discs[grid.tones[row * grid.column_count + i]]);
        if (row == 0 || grid.columns[i].kind == GRID_FIGURE) {
            write_escaped(out, text);
        } else {
            write_code(out, text);
        }
        fputc(' ', out);
    }
    fputs("|\n", out);
}

static bool is_shown(struct grid_contents grid, size_t column) {
    for (size_t row = 1; row < grid.row_count; row++) {
        if (*grid.cells[row * grid.column_count + column]) return true;
    }
    return grid.columns[column].kind != GRID_DETAIL;
}

void markdown_table(FILE *out, const struct grid *grid) {
    struct grid_contents contents = grid_contents(grid);
    g_autofree bool *shown = g_new0(bool, contents.column_count);
    for (size_t i = 0; i < contents.column_count; i++) shown[i] = is_shown(contents, i);
    write_row(out, contents, shown, 0);
    for (size_t i = 0; i < contents.column_count; i++) {
        if (shown[i]) fputs(contents.columns[i].kind == GRID_FIGURE ? "|--:" : "|---", out);
    }
    fputs("|\n", out);
    for (size_t row = 1; row < contents.row_count; row++) write_row(out, contents, shown, row);
    fputc('\n', out);
}

void markdown_paragraph(FILE *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    // Indented text would be a block of code, and `- x` or `1. x` a list.
    g_autofree char *text = g_strchug(terminal_clean(raw));
    int digits = (int)strspn(text, G_CSET_DIGITS);
    bool starts_list = text[digits] && strchr(digits ? ".)" : "-+", text[digits]);
    fprintf(out, "%.*s%s", digits, text, starts_list ? "\\" : "");
    write_escaped(out, text + digits);
    fputs("\n\n", out);
}
