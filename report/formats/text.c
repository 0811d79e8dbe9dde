// The text report: function tables, or the callers and callees of chosen functions.
#include "report/base/figures.h"
#include "report/base/grid.h"
#include "report/formats/by_rank.h"
#include "report/formats/by_section.h"
#include "report/formats/format.h"
#include "report/formats/sample_notes.h"
#include "report/formats/section_summary.h"
#include "report/formats/summary.h"
#include "report/formats/wait_columns.h"
#include "report/model/work.h"

static char *describe_scope(const struct profile *profile, struct scope scope) {
    if (scope.kind == SCOPE_THREAD) {
        const struct thread *thread = profile_thread(profile, scope.index);
        int32_t pid = profile_process(profile, thread->process)->pid;
        if (thread->tid == 0) return g_strdup_printf("Process %d, %s", pid, thread->name);
        return g_strdup_printf("Process %d, thread %d (%s)", pid, thread->tid, thread->name);
    }
    if (scope.kind == SCOPE_PROCESS) {
        const struct process *process = profile_process(profile, scope.index);
        return g_strdup_printf("Process %d%s%s (%s %s)", process->pid, *process->host ? " on " : "",
                               process->host, process->command, process->ending);
    }
    const struct section *section = profile_section(profile, scope.index);
    g_autofree char *time = figure_time(section->wall_ns);
    if (profile->processes->len == 1)
        return g_strdup_printf("Section %s, which lasted %s", section->name, time);
    return g_strdup_printf("Section %s of process %d alone, which lasted %s", section->name,
                           g_array_index(profile->processes, struct process, section->process).pid,
                           time);
}

static void print_scope(const struct terminal *terminal, const struct table *table) {
    g_autofree char *scope = describe_scope(table->profile, table->scope);
    g_autofree char *calls = describe_total_calls(table);
    g_autofree char *time = figure_time(table->tottime_ns);
    fputc('\n', terminal->out);
    g_autofree char *work = figure_time(table->worktime_ns);
    if (self_time_has_waits(table->worktime_ns, table->tottime_ns)) {
        terminal_print(terminal, "%s: %s in %s, with %s of work", scope, calls, time, work);
    } else {
        terminal_print(terminal, "%s: %s in %s", scope, calls,
                       is_measured(table->tottime_ns) ? time : "an unknown time");
    }
}

static void print_rows_left_out(const struct terminal *terminal, guint shown, guint count) {
    if (shown < count) terminal_print(terminal, "  ... %u more; --top 0 shows all", count - shown);
}

// `ranks` is NULL, or is where `table` comes from.
static void print_functions(const struct terminal *terminal, const struct view *view,
                            const struct table *table, const struct rank_table *ranks) {
    fputc('\n', terminal->out);
    if (table->rows->len == 0 && view->match) {
        terminal_print(terminal, "No function's name holds '%s'.", view->match);
    } else if (table->rows->len == 0) {
        terminal_print(terminal, "No calls were recorded.");
    } else {
        guint shown = view_limit(view, table->rows->len);
        if (ranks) {
            by_rank_print_rows(terminal, ranks, shown);
        } else {
            summary_print_rows(terminal, table, shown, view->sort, true);
        }
        print_rows_left_out(terminal, shown, table->rows->len);
    }
}

// The callers or the callees of all the functions that one FUNC names.
struct neighbours {
    const char *pattern;
    bool are_callers;
    GArray *edges;     // struct edge, one for each neighbour; the end at FUNC is NO_FUNCTION
    GHashTable *vias;  // a neighbour's id -> the first `via` found for it
};

static void find_neighbours(struct neighbours *neighbours, struct view view,
                            const struct table *table) {
    const char *patterns[] = {neighbours->pattern, NULL};
    view.callers_of = neighbours->are_callers ? patterns : NULL;
    view.callees_of = neighbours->are_callers ? NULL : patterns;
    neighbours->edges = view_edges(&view, table);
    neighbours->vias = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < neighbours->edges->len; i++) {
        struct edge *edge = &g_array_index(neighbours->edges, struct edge, i);
        const char *via = profile_via(table->profile, edge->caller, edge->callee);
        void *id = GUINT_TO_POINTER(neighbours->are_callers ? edge->caller : edge->callee);
        if (*via && !g_hash_table_contains(neighbours->vias, id)) {
            g_hash_table_insert(neighbours->vias, id, (char *)via);
        }
        *(neighbours->are_callers ? &edge->callee : &edge->caller) = NO_FUNCTION;
    }
    edges_combine(neighbours->edges);
    edges_sort(neighbours->edges, table->profile, view.sort, neighbours->are_callers);
}

static struct row sum_neighbours(const struct neighbours *neighbours) {
    struct edge sum = {0};
    for (guint i = 0; i < neighbours->edges->len; i++) {
        edge_add(&sum, &g_array_index(neighbours->edges, struct edge, i));
    }
    return row_from_edges(&sum);
}

static void print_neighbour_rows(const struct terminal *terminal, const struct profile *profile,
                                 const struct neighbours *neighbours, guint count,
                                 enum sort_column order) {
    const struct grid_column others[] = {
        {"  calls", GRID_FIGURE}, {"self", GRID_FIGURE},
        {"total", GRID_FIGURE},   {neighbours->are_callers ? "caller" : "callee", GRID_NAME},
        {"via", GRID_DETAIL},     {"source", GRID_DETAIL},
    };
    struct row sum = sum_neighbours(neighbours);
    struct measure_list waits = wait_columns_choose(terminal, &sum, order);
    g_autoptr(GArray) columns = wait_columns_among(others, G_N_ELEMENTS(others), &waits);
    g_autoptr(Grid) grid = grid_new((struct grid_column *)columns->data, columns->len);
    for (guint i = 0; i < count; i++) {
        const struct edge *edge = &g_array_index(neighbours->edges, struct edge, i);
        uint32_t id = neighbours->are_callers ? edge->caller : edge->callee;
        const struct function *function = profile_function(profile, id);
        const char *via = g_hash_table_lookup(neighbours->vias, GUINT_TO_POINTER(id));
        grid_take(grid, summary_exact_calls(edge->ncalls, edge->ccalls));
        grid_take(grid, figure_time(edge->tottime_ns));
        grid_take(grid, figure_time(edge->cumtime_ns));
        struct row row = row_from_edges(edge);
        wait_columns_add_cells(grid, &waits, &row);
        grid_add(grid, id == NO_FUNCTION ? describe_no_caller(&profile->run) : function->func);
        grid_add(grid, via ? via : "");
        grid_take(grid, summary_source(function));
    }
    grid_print(grid, terminal);
}

static void print_neighbours(const struct terminal *terminal, const struct view *view,
                             const struct table *table, bool callers) {
    const char *const *patterns = callers ? view->callers_of : view->callees_of;
    for (; patterns && *patterns; patterns++) {
        struct neighbours neighbours = {.pattern = *patterns, .are_callers = callers};
        find_neighbours(&neighbours, *view, table);
        guint count = neighbours.edges->len;
        fputc('\n', terminal->out);
        terminal_print(terminal, "%s of %s:%s", callers ? "Callers" : "Callees", *patterns,
                       count ? "" : " none");
        if (count > 0) {
            print_neighbour_rows(terminal, table->profile, &neighbours, view_limit(view, count),
                                 view->sort);
            print_rows_left_out(terminal, view_limit(view, count), count);
        }
        g_array_unref(neighbours.edges);
        g_hash_table_unref(neighbours.vias);
    }
}

bool text_write(FILE *out, const struct report *report, GError **error) {
    const struct view *view = &report->view;
    g_autoptr(RankTable) ranks =
        view->by_rank ? rank_table_new(report->profile, view, error) : NULL;
    if (view->by_rank && !ranks) return false;
    struct terminal terminal = terminal_for(out);
    g_autoptr(Table) whole = table_new(report->profile, (struct scope){.kind = SCOPE_ALL});
    summary_print_headline(&terminal, "", whole);
    summary_print_notes(&terminal, whole, report->path_words);
    if (view->scope.kind != SCOPE_SECTION) section_summary_print(&terminal, report->profile);
    if (ranks) {
        by_rank_print_heading(&terminal, ranks);
        print_functions(&terminal, view, ranks->maxima, ranks);
        return true;
    }
    if (view->each && view->scope.kind == SCOPE_SECTION && !view_shows_edges(view)) {
        by_section_print(&terminal, report->profile, view);
        return true;
    }
    for (uint32_t i = 0; i < view_table_count(view, report->profile); i++) {
        g_autoptr(Table) table = view_table(view, report->profile, i);
        if (table->scope.kind != SCOPE_ALL) print_scope(&terminal, table);
        if (view_shows_edges(view)) {
            print_neighbours(&terminal, view, table, true);
            print_neighbours(&terminal, view, table, false);
        } else {
            print_functions(&terminal, view, table, NULL);
        }
    }
    return true;
}
