// Cuts an excerpt for each function and file: the lines that have time, and those around them.
#include "report/html/html_source.h"

#include <string.h>

#include "report/formats/source_files.h"
#include "report/html/document.h"
#include "report/model/lines.h"

enum {
    CONTEXT_LINES = 3,
    LONGEST_GAP = 40,    // of lines without time that are shown, in a function's own file
    MINOR_PARTS = 1000,  // an excerpt with less than one such part of the time gets no gaps filled
};

struct excerpt {
    SourceFiles *files;  // NULL if no text is wanted
    json_t *rows;        // [line, time, text or null]
    char *problem;
    uint64_t next_line;  // the first that has not been added
    bool has_text;
};

static void add_line(struct excerpt *excerpt, const struct source_line *line) {
    const char *problem = NULL;
    g_autofree char *text =
        excerpt->files ? source_files_indented_text(excerpt->files, line, &problem) : NULL;
    excerpt->next_line = (uint64_t)line->line + 1;
    if (!text && line->tottime_ns == 0) return;
    if (problem && !excerpt->problem) excerpt->problem = text_make_valid(problem);
    excerpt->has_text |= text != NULL;
    json_array_append_new(excerpt->rows, json_pack("[Ios?]", (json_int_t)line->line,
                                                   document_amount(line->tottime_ns), text));
}

// Adds the lines from `first` up to `end`, of the file of `near`, that are not there yet.
static void add_context(struct excerpt *excerpt, const struct source_line *near, uint64_t first,
                        uint64_t end) {
    for (uint64_t at = MAX(first, excerpt->next_line); at < MIN(end, UINT32_MAX); at++) {
        add_line(excerpt, &(struct source_line){near->function, (uint32_t)at, near->file,
                                                .built_ns = near->built_ns});
    }
}

static void add_lines(struct excerpt *excerpt, const struct function *function,
                      struct line_range range, bool fills_gaps) {
    // Code from other files was inlined, and what lies between its lines is other functions.
    bool is_own_file = g_str_equal(function->file, range.lines->file) && function->line > 0;
    for (guint i = 0; i < range.count; i++) {
        const struct source_line *line = &range.lines[i];
        uint64_t first = line->line - MIN(line->line, CONTEXT_LINES);
        if (is_own_file && line->line >= function->line) {
            uint64_t gap_start = MAX(function->line, excerpt->next_line);
            bool is_near = fills_gaps && line->line <= gap_start + LONGEST_GAP;
            first = is_near ? gap_start : MAX(first, function->line);
        }
        add_context(excerpt, line, first, line->line);
        add_line(excerpt, line);
        uint64_t end = (uint64_t)line->line + 1 + CONTEXT_LINES;
        add_context(excerpt, line, 0, i + 1 < range.count ? MIN(end, line[1].line) : end);
    }
}

static bool is_minor(struct line_range range, const struct table *whole) {
    uint64_t time_ns = 0;
    for (guint i = 0; i < range.count; i++) time_ns += range.lines[i].tottime_ns;
    return time_ns < whole->timed_ns / MINOR_PARTS;
}

static int compare_excerpts(const struct source_line *one, const struct source_line *other) {
    int order = strcmp(one->file, other->file);
    return order != 0 ? order : COMPARE(one->function, other->function);
}

static int compare_lines(const void *left, const void *right) {
    const struct source_line *one = left, *other = right;
    int order = compare_excerpts(one, other);
    return order != 0 ? order : COMPARE(one->line, other->line);
}

// By file first, so that each is read once.
static GArray *placed_lines(const struct profile *profile) {
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(struct source_line));
    for (guint i = 0; i < profile->lines->len; i++) {
        const struct source_line *line = profile_line(profile, i);
        if (line->line > 0 && *line->file) g_array_append_vals(lines, line, 1);
    }
    g_array_sort(lines, compare_lines);
    return lines;
}

// The block is a list of [function, file, why text is lacking or null, rows].
bool html_source_write(FILE *out, const struct report *report, const struct table *whole) {
    g_autoptr(GArray) lines = placed_lines(report->profile);
    g_autoptr(SourceFiles) files = source_files_new();
    json_auto_t *list = json_array();
    bool has_text = false;
    const struct source_line *all = (const struct source_line *)lines->data;
    for (guint first = 0, end = 0; first < lines->len; first = end) {
        while (end < lines->len && compare_excerpts(&all[first], &all[end]) == 0) end++;
        struct line_range range = {&all[first], end - first};
        struct excerpt excerpt = {report->no_source ? NULL : files, json_array(), .next_line = 1};
        add_lines(&excerpt, profile_function(report->profile, all[first].function), range,
                  !is_minor(range, whole));
        json_array_append_new(list, json_pack("[Iss?o]", (json_int_t)all[first].function,
                                              all[first].file, excerpt.problem, excerpt.rows));
        has_text |= excerpt.has_text;
        g_free(excerpt.problem);
    }
    document_write_block(out, "excerpts", list);
    return has_text;
}
