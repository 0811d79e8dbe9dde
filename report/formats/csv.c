// The CSV tables: functions as in profile.csv and threads.csv, and edges as in callers.csv.
#include "report/base/csv_writer.h"
#include "report/formats/by_rank.h"
#include "report/formats/csv_measures.h"
#include "report/formats/format.h"

// Added measures follow these.
#define FUNCTION_COLUMNS \
    "func,ncalls,ccalls,tottime,cumtime,callers,file,line,module,id,signature,overhead,note"
#define EDGE_COLUMNS "caller,callee,ncalls,ccalls,tottime,cumtime,via,caller_id,callee_id"

// These keep the `callers` cell short enough to read. callers.csv has the rest.
enum { MOST_CALLERS = 5, LONGEST_CALLER = 200 };

// There can be thousands of sections, so each answers for its own functions alone.
static bool section_is_ascii(const struct profile *profile, const struct section *section) {
    bool ascii = true;
    for (guint i = 0; ascii && i < section->edges->len; i++) {
        const struct edge *edge = &g_array_index(section->edges, struct edge, i);
        ascii = profile_function(profile, edge->callee)->ascii &&
                profile_function(profile, edge->caller)->ascii &&
                g_str_is_ascii(profile_via(profile, edge->caller, edge->callee));
    }
    return ascii;
}

// The mark has to be written before the first row is known.
static bool has_non_ascii_names(const struct profile *profile, const struct view *view) {
    bool of_sections = view->scope.kind == SCOPE_SECTION;
    if (of_sections && !view->each) {
        return !section_is_ascii(profile, profile_section(profile, view->scope.index));
    }
    bool ascii = true;
    for (guint i = 0; ascii && of_sections && i < profile->sections->len; i++) {
        ascii = g_str_is_ascii(profile_section(profile, i)->name);
    }
    for (guint id = 1; ascii && id < profile->functions->len; id++) {
        ascii = profile_function(profile, id)->ascii;
    }
    for (guint i = 0; ascii && i < profile->threads->len; i++) {
        ascii = g_str_is_ascii(profile_thread(profile, i)->name);
    }
    for (guint i = 0; ascii && i < profile->processes->len; i++) {
        ascii = g_str_is_ascii(profile_process(profile, i)->host);
    }
    for (guint i = 0; ascii && i < profile->vias->len; i++) {
        ascii = g_str_is_ascii(g_array_index(profile->vias, struct via, i).frames);
    }
    return !ascii;
}

static const char *scope_columns(const struct view *view) {
    enum scope_kind kind = view->scope.kind;
    if (kind == SCOPE_SECTION && view->each) return "section,pid,";
    if (kind == SCOPE_THREAD) return "pid,tid,thread,";
    return kind == SCOPE_PROCESS ? "pid,host," : "";
}

static void write_scope(struct csv_writer *csv, const struct view *view,
                        const struct table *table) {
    if (table->scope.kind == SCOPE_THREAD) {
        const struct thread *thread = profile_thread(table->profile, table->scope.index);
        csv_integer(csv, (uint32_t)profile_process(table->profile, thread->process)->pid);
        csv_integer(csv, (uint32_t)thread->tid);
        csv_text(csv, thread->name);
    } else if (table->scope.kind == SCOPE_PROCESS) {
        const struct process *process = profile_process(table->profile, table->scope.index);
        csv_integer(csv, (uint32_t)process->pid);
        csv_text(csv, process->host);
    } else if (table->scope.kind == SCOPE_SECTION && view->each) {
        const struct section *section = profile_section(table->profile, table->scope.index);
        csv_text(csv, section->name);
        csv_integer(csv, (uint32_t)profile_process(table->profile, section->process)->pid);
    }
}

static const char *list_callers(GString *list, const struct profile *profile,
                                const struct row *row) {
    g_string_truncate(list, 0);
    int listed = 0;
    for (const struct edge *edge = row->callers; edge < row->callers + row->caller_count; edge++) {
        if (edge->caller == NO_FUNCTION) continue;
        if (listed > 0) g_string_append(list, "; ");
        if (listed++ == MOST_CALLERS) return g_string_append(list, "...")->str;
        const char *name = profile_function(profile, edge->caller)->func;
        size_t length = utf8_prefix_length(name, LONGEST_CALLER);
        g_string_append_len(list, name, (gssize)length);
        if (name[length]) g_string_append(list, "...");
        if (!is_measured(edge->ncalls)) continue;
        g_string_append(list, " (");
        char digits[MOST_DIGITS];
        g_string_append_len(list, digits, (gssize)format_digits(digits, edge->ncalls));
        g_string_append_c(list, ')');
    }
    return list->str;
}

static void write_functions(struct csv_writer *csv, const struct view *view,
                            const struct table *table, const struct measure_list *added) {
    g_autoptr(GString) callers = g_string_new(NULL);
    for (guint i = 0; i < view_limit(view, table->rows->len); i++) {
        const struct row *row = table_row(table, i);
        const struct function *function = profile_function(table->profile, row->function);
        write_scope(csv, view, table);
        csv_text(csv, function->func);
        csv_amount(csv, MEASURE_NCALLS, row->ncalls);
        csv_amount(csv, MEASURE_CCALLS, row->ccalls);
        csv_amount(csv, MEASURE_TOTTIME, row->tottime_ns);
        csv_amount(csv, MEASURE_CUMTIME, row->cumtime_ns);
        csv_text(csv, list_callers(callers, table->profile, row));
        csv_text(csv, function->file);
        csv_integer(csv, function->line);
        csv_text(csv, function->module);
        csv_integer(csv, row->function);
        csv_text(csv, function->signature);
        csv_amount(csv, MEASURE_OVERHEAD, row->overhead_ns);
        csv_text(csv, row_note(table->profile, row));
        for (size_t j = 0; j < added->count; j++) {
            csv_amount(csv, added->at[j], row_amount(row, added->at[j]));
        }
        csv_end_row(csv);
    }
}

static void write_edges(struct csv_writer *csv, const struct view *view, const struct table *table,
                        const struct measure_list *added) {
    g_autoptr(GArray) edges = view_edges(view, table);
    for (guint i = 0; i < view_limit(view, edges->len); i++) {
        const struct edge *edge = &g_array_index(edges, struct edge, i);
        write_scope(csv, view, table);
        csv_text(csv, profile_function(table->profile, edge->caller)->func);
        csv_text(csv, profile_function(table->profile, edge->callee)->func);
        csv_amount(csv, MEASURE_NCALLS, edge->ncalls);
        csv_amount(csv, MEASURE_CCALLS, edge->ccalls);
        csv_amount(csv, MEASURE_TOTTIME, edge->tottime_ns);
        csv_amount(csv, MEASURE_CUMTIME, edge->cumtime_ns);
        csv_text(csv, profile_via(table->profile, edge->caller, edge->callee));
        csv_integer(csv, edge->caller);
        csv_integer(csv, edge->callee);
        for (size_t j = 0; j < added->count; j++) {
            csv_amount(csv, added->at[j], edge_amount(edge, added->at[j]));
        }
        csv_end_row(csv);
    }
}

static void write_tables(FILE *out, const struct report *report, bool as_edges) {
    const struct view *view = &report->view;
    struct csv_writer csv = {.out = out, .decimal_comma = report->decimal_comma};
    enum measure_place place = view->scope.kind == SCOPE_THREAD ? IN_THREADS : IN_FUNCTIONS;
    struct measure_list added = measures_in(as_edges ? IN_CALLERS : place, MEASURES_ADDED);
    g_autofree char *first =
        g_strconcat(scope_columns(view), as_edges ? EDGE_COLUMNS : FUNCTION_COLUMNS, NULL);
    g_autofree char *columns = csv_columns_with(first, &added, NULL);
    csv_header(&csv, columns, has_non_ascii_names(report->profile, view));
    for (uint32_t i = 0; i < view_table_count(view, report->profile); i++) {
        g_autoptr(Table) table = view_table(view, report->profile, i);
        (as_edges ? write_edges : write_functions)(&csv, view, table, &added);
    }
}

static bool write_ranks(FILE *out, const struct report *report, GError **error) {
    const struct view *view = &report->view;
    g_autoptr(RankTable) ranks = rank_table_new(report->profile, view, error);
    if (!ranks) return false;
    struct csv_writer csv = {.out = out, .decimal_comma = report->decimal_comma};
    by_rank_write_csv(&csv, ranks, view_limit(view, ranks->maxima->rows->len),
                      has_non_ascii_names(report->profile, view));
    return true;
}

bool csv_write(FILE *out, const struct report *report, GError **error) {
    if (report->view.by_rank) return write_ranks(out, report, error);
    write_tables(out, report, view_shows_edges(&report->view));
    return true;
}

bool csv_write_callers(FILE *out, const struct report *report, G_GNUC_UNUSED GError **error) {
    write_tables(out, report, true);
    return true;
}
