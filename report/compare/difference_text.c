// Writes a difference for people to read, on a terminal or as Markdown.
#include <inttypes.h>
#include <string.h>

#include "report/base/figures.h"
#include "report/base/markdown.h"
#include "report/compare/difference_report.h"
#include "report/compare/verdict.h"
#include "report/formats/summary.h"
#include "report/model/work.h"

// A narrower terminal shows one other metric beside the chosen one, and not two.
enum { WIDTH_FOR_ALL_METRICS = 100, MOST_COLUMNS = 9 };

static bool has_waits(const struct difference *difference) {
    const uint64_t *old = difference->whole.sides[OLD].of, *new = difference->whole.sides[NEW].of;
    return is_measured(change_size(&difference->whole, MEASURE_WORKTIME)) &&
           (self_time_has_waits(old[MEASURE_WORKTIME], old[MEASURE_TOTTIME]) ||
            self_time_has_waits(new[MEASURE_WORKTIME], new[MEASURE_TOTTIME]));
}

// The first or second of the measures whose changes stand beside the metric's.
static enum measure beside(const struct difference *difference, size_t index) {
    enum measure metric = difference->metric;
    if (metric != MEASURE_WORKTIME && has_waits(difference)) {
        if (index == 0) return MEASURE_WORKTIME;
        index = 0;
    }
    if (!measures[metric].is_time) return index == 0 ? MEASURE_TOTTIME : MEASURE_CUMTIME;
    if (index == 0) return MEASURE_NCALLS;
    return metric == MEASURE_TOTTIME ? MEASURE_CUMTIME : MEASURE_TOTTIME;
}

// Interned, as a grid does not copy its titles.
static struct grid_column figure_column(const char *prefix, enum measure measure) {
    g_autofree char *title = g_strconcat(prefix, " ", measures[measure].label, NULL);
    return (struct grid_column){g_intern_string(title), GRID_FIGURE};
}

static char *figure_amount(uint64_t amount, enum measure metric) {
    if (!is_measured(amount)) return g_strdup("unknown");
    return measures[metric].is_time ? figure_time(amount) : g_strdup_printf("%" PRIu64, amount);
}

static char *figure_side(const struct change *change, enum side side, enum measure metric) {
    if (change->sides[side].functions == 0) return g_strdup("-");
    return figure_amount(change->sides[side].of[metric], metric);
}

static char *figure_change(const struct change *change, enum measure metric) {
    if (!is_measured(change_size(change, metric))) return g_strdup("unknown");
    if (change_size(change, metric) == 0) return g_strdup("0");
    g_autofree char *size = figure_amount(change_size(change, metric), metric);
    bool rose = change->sides[NEW].of[metric] > change->sides[OLD].of[metric];
    return g_strconcat(rose ? "+" : "-", size, NULL);
}

static char *figure_percent(const struct change *change, enum measure metric) {
    if (*change_status(change)) return g_strdup(change_status(change));
    uint64_t old = change->sides[OLD].of[metric], new = change->sides[NEW].of[metric];
    if (!is_measured(old) || !is_measured(new)) return g_strdup("unknown");
    if (old == new) return g_strdup("0%");
    if (old == 0) return g_strdup("from 0");
    return g_strdup_printf("%+.1f%%", 100 * ((double)new - (double)old) / (double)old);
}

// `100 to 150, +50.0%`
char *change_describe_amounts(const struct change *change, enum measure metric) {
    if (!is_measured(change->sides[OLD].of[metric]) &&
        !is_measured(change->sides[NEW].of[metric])) {
        return g_strdup("unknown");
    }
    g_autofree char *old = figure_amount(change->sides[OLD].of[metric], metric);
    g_autofree char *new = figure_amount(change->sides[NEW].of[metric], metric);
    g_autofree char *percent = figure_percent(change, metric);
    return g_strdup_printf("%s to %s, %s", old, new, percent);
}

char *change_describe(const struct change *change, enum measure metric) {
    g_autofree char *amounts = change_describe_amounts(change, metric);
    g_autofree char *source = summary_source(&change->function);
    const char *name = summary_label(&change->function, true);
    if (!*source) return g_strdup_printf("%s: %s", name, amounts);
    return g_strdup_printf("%s (%s): %s", name, source, amounts);
}

// The text and the Markdown form differ only in how they set lines and tables.
struct page {
    struct terminal terminal;
    bool markdown;
};

// Frees `line`.
static void put_line(const struct page *page, char *line) {
    if (page->markdown) {
        markdown_paragraph(page->terminal.out, "%s", line);
    } else {
        terminal_print(&page->terminal, "%s", line);
    }
    g_free(line);
}

static void put_table(const struct page *page, const struct grid *grid) {
    if (page->markdown) {
        markdown_table(page->terminal.out, grid);
    } else {
        fputc('\n', page->terminal.out);
        grid_print(grid, &page->terminal);
        fputc('\n', page->terminal.out);
    }
}

static void put_headline(const struct page *page, const struct difference_report *report) {
    const struct difference *difference = report->difference;
    g_autofree char *calls = change_describe_amounts(&difference->whole, MEASURE_NCALLS);
    g_autofree char *time = change_describe_amounts(&difference->whole, MEASURE_TOTTIME);
    g_autofree char *work = change_describe_amounts(&difference->whole, MEASURE_WORKTIME);
    bool with_work = has_waits(difference);
    put_line(page, g_strdup_printf("From %s to %s: calls %s; time %s%s%s", report->names[OLD],
                                   report->names[NEW], calls, time, with_work ? "; work " : "",
                                   with_work ? work : ""));
    for (guint i = 0; i < difference->renames->len; i++) {
        put_line(page, g_strconcat("Compared ", difference->renames->pdata[i], ".", NULL));
    }
}

// Counts the rows of each func, as overloads need their signatures to be told apart.
static GHashTable *count_funcs(const struct difference *difference) {
    GHashTable *counts = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < difference->all->len; i++) {
        char *func = (char *)difference_group(difference, i + 1)->function.func;
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, func));
        g_hash_table_insert(counts, func, GUINT_TO_POINTER(count + 1));
    }
    return counts;
}

static const char *label(GHashTable *funcs, const struct function *function) {
    return summary_label(function,
                         GPOINTER_TO_UINT(g_hash_table_lookup(funcs, function->func)) > 1);
}

static size_t choose_columns(struct grid_column *columns, const struct difference_report *report,
                             size_t other_count) {
    const struct difference *difference = report->difference;
    enum measure metric = difference->metric;
    size_t count = 0;
    columns[count++] = figure_column("old", metric);
    columns[count++] = figure_column("new", metric);
    columns[count++] = figure_column("+/-", metric);
    columns[count++] = (struct grid_column){"change", GRID_FIGURE};
    for (size_t i = 0; i < other_count; i++) {
        columns[count++] = figure_column("+/-", beside(difference, i));
    }
    if (report->by_caller) columns[count++] = (struct grid_column){"caller", GRID_NAME};
    columns[count++] = (struct grid_column){report->by_caller ? "callee" : "function", GRID_NAME};
    columns[count++] = (struct grid_column){"source", GRID_DETAIL};
    return count;
}

static void put_rows(const struct page *page, const struct difference_report *report,
                     const GPtrArray *rows) {
    const struct difference *difference = report->difference;
    enum measure metric = difference->metric;
    size_t width = page->terminal.width;
    size_t other_count = width == 0 || width >= WIDTH_FOR_ALL_METRICS ? 2 : 1;
    if (report->by_caller) other_count--;
    struct grid_column columns[MOST_COLUMNS];
    g_autoptr(Grid) grid = grid_new(columns, choose_columns(columns, report, other_count));
    g_autoptr(GHashTable) funcs = count_funcs(difference);
    bool any_throttled = false, any_within_error = false;
    for (guint i = 0; i < rows->len; i++) {
        const struct change *change = rows->pdata[i];
        grid_take(grid, figure_side(change, OLD, metric));
        grid_take(grid, figure_side(change, NEW, metric));
        grid_take(grid, figure_change(change, metric));
        g_autofree char *percent = figure_percent(change, metric);
        grid_take(grid, g_strconcat(change->within_error ? "~ " : "", percent, NULL));
        any_within_error |= change->within_error;
        for (size_t j = 0; j < other_count; j++) {
            grid_take(grid, figure_change(change, beside(difference, j)));
        }
        if (report->by_caller) {
            struct function caller = difference_caller(difference, change);
            grid_add(grid, label(funcs, &caller));
        }
        bool throttled = change->sides[OLD].throttled || change->sides[NEW].throttled;
        any_throttled |= throttled;
        grid_take(grid, g_strconcat(label(funcs, &change->function), throttled ? " +" : "", NULL));
        grid_take(grid, summary_source(&change->function));
    }
    put_table(page, grid);
    if (any_throttled) put_line(page, g_strdup("+ throttled: its calls and times are too low"));
    if (any_within_error) put_line(page, g_strdup("~ within the sampling error: it may be chance"));
}

static void put_changes(const struct page *page, const struct difference_report *report) {
    const struct difference *difference = report->difference;
    const GArray *changes = difference_report_rows(report);
    const char *one = report->by_caller ? "pair of caller and callee" : "function";
    const char *many = report->by_caller ? "pairs of caller and callee" : "functions";
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    guint appeared = 0, vanished = 0, same = 0, unknown = 0, uncounted = 0, total = changes->len;
    for (guint i = 0; i < total; i++) {
        const struct change *change = &g_array_index(changes, struct change, i);
        if (difference->metric == MEASURE_NCALLS && change_is_uncounted(change)) {
            uncounted++;
            continue;
        }
        appeared += change->sides[OLD].functions == 0;
        vanished += change->sides[NEW].functions == 0;
        unknown += !is_measured(change_size(change, difference->metric)) && !*change_status(change);
        if (change_size(change, difference->metric) == 0 && !*change_status(change)) {
            same++;
        } else if (!report->top || rows->len < report->top) {
            g_ptr_array_add(rows, (void *)change);
        }
    }
    if (rows->len > 0) put_rows(page, report, rows);
    if (total == 0 && difference->match) {
        put_line(page, g_strdup_printf("No function's name holds '%s'.", difference->match));
        return;
    }
    if (uncounted > 0) {
        g_autofree char *others = figure_counted(uncounted, one, many);
        put_line(page, g_strdup_printf("This leaves out %s whose calls were not counted.", others));
    }
    total -= uncounted;
    g_autofree char *functions = figure_counted(total, one, many);
    put_line(page, g_strdup_printf("%s: %u changed, %u new, %u vanished, %u with the same %s.",
                                   functions, total - appeared - vanished - same - unknown,
                                   appeared, vanished, same, measures[difference->metric].name));
    if (unknown > 0) {
        put_line(page, g_strdup_printf("In %u, %s was not measured on both sides.", unknown,
                                       measures[difference->metric].name));
    }
    if (rows->len < total - same) {
        put_line(page, g_strdup_printf("Showing %u of %u rows; --top 0 shows all.", rows->len,
                                       total - same));
    }
}

void difference_write_text(FILE *out, const struct difference_report *report) {
    struct page page = {.terminal = terminal_for(out)};
    put_headline(&page, report);
    put_changes(&page, report);
}

void difference_write_markdown(FILE *out, const struct difference_report *report) {
    struct page page = {.terminal.out = out, .markdown = true};
    put_headline(&page, report);
    put_changes(&page, report);
    const GPtrArray *warnings = report->difference->warnings;
    for (guint i = 0; i < warnings->len; i++) {
        markdown_paragraph(out, "Warning: %s", (const char *)warnings->pdata[i]);
    }
    for (guint i = 0; report->verdict && i < report->verdict->len; i++) {
        const char *line = report->verdict->pdata[i];
        int indent = (int)strspn(line, " ");
        if (indent > 0) fprintf(out, "%*s- ", indent - VERDICT_INDENT, "");
        markdown_paragraph(out, "%s", line);
    }
}
