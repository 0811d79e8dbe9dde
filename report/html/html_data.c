// Writes a profile as the JSON blocks of the HTML report.
#include "report/html/html_data.h"

#include <inttypes.h>

#include "report/base/error.h"
#include "report/base/terminal.h"
#include "report/formats/notes.h"
#include "report/formats/sample_notes.h"
#include "report/html/document.h"
#include "report/model/overhead.h"
#include "report/model/paths.h"
#include "report/model/section_groups.h"

static json_int_t number(uint64_t value) {
    return (json_int_t)MIN(value, INT64_MAX);
}

json_t *html_data_amount(uint64_t amount) {
    return is_measured(amount) ? json_integer(number(amount)) : json_null();
}

static int64_t parent_index(uint32_t parent) {
    return parent == NO_PARENT ? -1 : (int64_t)parent;
}

static json_t *describe_run(const struct run *run) {
    return json_pack("{ss ss ss sb sI sI}", "command", run->command, "ending", run->ending, "clock",
                     run->clock, "throttle", run->throttle, "started", (json_int_t)run->started,
                     "wall", number(run->wall_ns));
}

static json_t *describe_notes(const struct table *whole) {
    g_autoptr(GArray) notes = notes_new(whole, "PROFILE");
    json_t *list = json_array();
    for (guint i = 0; i < notes->len; i++) {
        const struct note *note = &g_array_index(notes, struct note, i);
        g_autofree char *clean = terminal_clean(note->text);
        // The page runs its notes together, so a command's ends must show.
        g_autofree char *text = g_strdup_printf(note->kind == NOTE_COMMAND ? "`%s`" : "%s", clean);
        json_array_append_new(
            list, json_pack("{ss sb}", "text", text, "isWarning", note->kind == NOTE_WARNING));
    }
    return list;
}

// Arrays, as keys would double the size of a long list.
json_t *html_data_function(const struct function *function) {
    const char *signature =
        g_str_equal(function->signature, function->func) ? "" : function->signature;
    return json_pack("[sssIsb]", function->func, signature, function->file, number(function->line),
                     function->module, function->throttled);
}

static json_t *describe_functions(const struct profile *profile) {
    json_t *list = json_array();
    for (uint32_t id = 0; id < profile->functions->len; id++) {
        const struct function *each = profile_function(profile, id);
        if (each->hidden) each = profile_function(profile, NO_FUNCTION);
        json_array_append_new(list, html_data_function(each));
    }
    return list;
}

// The page calls a row's amounts by these labels.
static json_t *describe_measures(void) {
    json_t *list = json_array();
    for (size_t i = 0; i < ROW_MEASURES; i++)
        json_array_append_new(list, json_string(measures[i].label));
    return list;
}

static json_t *describe_vias(const struct profile *profile) {
    json_t *list = json_array();
    for (guint i = 0; i < profile->vias->len; i++) {
        const struct via *via = &g_array_index(profile->vias, struct via, i);
        json_array_append_new(
            list, json_pack("[IIs]", number(via->caller), number(via->callee), via->frames));
    }
    return list;
}

static json_t *describe_processes(const struct profile *profile) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < profile->processes->len; i++) {
        const struct process *each = profile_process(profile, i);
        json_array_append_new(
            list, json_pack("{si si ss ss ss sI}", "pid", each->pid, "rank", each->rank, "host",
                            each->host, "command", each->command, "ending", each->ending, "wall",
                            number(each->wall_ns)));
    }
    return list;
}

static json_t *describe_timers(const struct profile *profile) {
    json_t *list = json_array();
    for (guint i = 0; i < profile->timers->len; i++) {
        const struct timer *each = &g_array_index(profile->timers, struct timer, i);
        json_array_append_new(
            list,
            json_pack("{sI ss sI sI}", "parent", (json_int_t)parent_index(each->parent), "name",
                      each->name, "count", number(each->count), "total", number(each->total_ns)));
    }
    return list;
}

static struct edge sum_edges(const GArray *edges) {
    struct edge sum = {.ncalls = edges->len > 0 ? NOT_MEASURED : 0};
    for (guint i = 0; i < edges->len; i++) edge_add(&sum, &g_array_index(edges, struct edge, i));
    return sum;
}

static json_t *describe_threads(const struct profile *profile) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < profile->threads->len; i++) {
        const struct thread *each = profile_thread(profile, i);
        struct edge sum = sum_edges(each->edges);
        json_array_append_new(
            list, json_pack("{ss si sI so sI}", "name", each->name, "tid", each->tid, "process",
                            number(each->process), "calls", html_data_amount(sum.ncalls), "time",
                            number(amount_or_zero(sum.tottime_ns))));
    }
    return list;
}

static json_t *describe_sections(const struct profile *profile) {
    g_autoptr(GPtrArray) groups = section_groups(profile);
    json_t *list = json_array();
    for (uint32_t i = 0; i < profile->sections->len; i++) {
        const struct section *each = profile_section(profile, i);
        const struct section_group *group = groups->pdata[i];
        json_array_append_new(
            list,
            json_pack("{ss sI sI sI so sI}", "name", each->name, "process", number(each->process),
                      "start", number(each->start_ns), "wall", number(each->wall_ns), "calls",
                      html_data_amount(sum_edges(each->edges).ncalls), "median",
                      number(group->count > 1 ? group->median_wall_ns : 0)));
    }
    return list;
}

static bool write_description(FILE *out, const struct report *report, const struct table *whole,
                              GError **error) {
    const struct profile *profile = report->profile;
    struct scope scope = report->view.scope;
    json_auto_t *description = json_pack(
        "{ss so so sb ss so so so so so so so so sI}", "version", CALLPROF_VERSION, "measures",
        describe_measures(), "calls", html_data_amount(whole->ncalls), "someUncounted",
        whole->uncounted_rows > 0, "noCaller", describe_no_caller(&profile->run), "run",
        describe_run(&profile->run), "notes", describe_notes(whole), "functions",
        describe_functions(profile), "vias", describe_vias(profile), "processes",
        describe_processes(profile), "threads", describe_threads(profile), "sections",
        describe_sections(profile), "timers", describe_timers(profile), "firstSection",
        scope.kind == SCOPE_SECTION ? number(scope.index) : -1);
    if (!description) return fail(error, "there is not enough memory for the HTML report");
    document_describe(out, description);
    return true;
}

static void write_amount(FILE *out, uint64_t amount) {
    if (is_measured(amount)) {
        fprintf(out, ",%" PRIu64, amount);
    } else {
        fputs(",null", out);
    }
}

// [caller, calls, self, total], or just [caller] where the figures are those of the row, as they
// are for most functions.
static void write_caller(FILE *out, const struct row *row, const struct edge *edge) {
    fprintf(out, ",[%u", edge->caller);
    if (edge->ncalls != row->ncalls || edge->tottime_ns != row->tottime_ns ||
        edge->cumtime_ns != row->cumtime_ns) {
        write_amount(out, edge->ncalls);
        write_amount(out, edge->tottime_ns);
        write_amount(out, edge->cumtime_ns);
    }
    fputs("]", out);
}

// [id, 1 if mostly overhead, an amount or null for each measure, callers...]
static void write_row(FILE *out, const struct row *row) {
    fprintf(out, "[%u,%d", row->function, overhead_is_most_of(row));
    for (enum measure measure = 0; measure < ROW_MEASURES; measure++) {
        write_amount(out, row_amount(row, measure));
    }
    for (uint32_t i = 0; i < row->caller_count; i++) write_caller(out, row, &row->callers[i]);
    fputs("]", out);
}

static void write_table(FILE *out, const char *kind, const struct table *table) {
    fprintf(out, OPEN_BLOCK("table-%s-%u") "{\"time\":%" PRIu64 ",\"hasWaits\":%d,\"rows\":[", kind,
            table->scope.index, table->timed_ns,
            self_time_has_waits(table_work_ns(table), table->timed_ns));
    for (guint i = 0; i < table->rows->len; i++) {
        if (i > 0) fputs(",", out);
        write_row(out, table_row(table, i));
    }
    fputs("]}" CLOSE_BLOCK, out);
}

// A thread or a section, with its claim to a place in the file.
struct part {
    struct scope scope;
    uint64_t time_ns;
};

static int compare_parts(const void *left, const void *right) {
    return COMPARE(((const struct part *)right)->time_ns, ((const struct part *)left)->time_ns);
}

static void write_slowest_parts(FILE *out, const struct profile *profile, const char *kind,
                                GArray *parts) {
    g_array_sort(parts, compare_parts);
    size_t written = 0;
    for (guint i = 0; i < parts->len && written < HTML_MOST_EDGES; i++) {
        g_autoptr(Table) table = table_new(profile, g_array_index(parts, struct part, i).scope);
        write_table(out, kind, table);
        written += table->edges->len;
    }
}

static void write_thread_tables(FILE *out, const struct profile *profile) {
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(struct part));
    for (uint32_t i = 0; i < profile->threads->len; i++) {
        const GArray *edges = profile_thread(profile, i)->edges;
        struct part part = {{SCOPE_THREAD, i}, amount_or_zero(sum_edges(edges).tottime_ns)};
        g_array_append_val(parts, part);
    }
    write_slowest_parts(out, profile, "thread", parts);
}

static void write_section_tables(FILE *out, const struct profile *profile, struct scope chosen) {
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(struct part));
    for (uint32_t i = 0; i < profile->sections->len; i++) {
        const struct section *section = profile_section(profile, i);
        bool is_chosen = chosen.kind == SCOPE_SECTION && chosen.index == i;
        struct part part = {{SCOPE_SECTION, i}, is_chosen ? UINT64_MAX : section->wall_ns};
        g_array_append_val(parts, part);
    }
    write_slowest_parts(out, profile, "section", parts);
}

static void write_thread_paths(FILE *out, uint32_t thread, const GArray *paths, const guint *ids) {
    fprintf(out, OPEN_BLOCK("paths-%u") "[", thread);
    for (guint i = 0; i < paths->len; i++) {
        const struct path *path = &g_array_index(paths, struct path, i);
        fprintf(out, "%s%" PRId64 ",%u", i ? "," : "", parent_index(path->parent),
                ids ? ids[path->function] : path->function);
        write_amount(out, path->ncalls);
        write_amount(out, path->tottime_ns);
    }
    fputs("]" CLOSE_BLOCK, out);
}

bool html_data_write_paths(FILE *out, const struct profile *profile, uint32_t first,
                           const guint *ids, GError **error) {
    g_autoptr(GArray) ranking = paths_rank(profile);
    g_array_set_size(ranking, MIN(ranking->len, HTML_MOST_PATHS));
    g_autoptr(Profile) pruned = profile_new();
    g_autofree struct path_weight *totals = g_new(struct path_weight, profile->threads->len);
    for (uint32_t i = 0; i < profile->threads->len; i++) {
        profile_add_thread(pruned, 0, 0, "");
        totals[i] = paths_total(profile_thread(profile, i));
    }
    if (!paths_restore(pruned, ranking, totals)) {
        return fail(error, "the profile's call paths contradict one another");
    }
    for (uint32_t i = 0; i < pruned->threads->len; i++) {
        write_thread_paths(out, first + i, profile_thread(pruned, i)->paths, ids);
    }
    return true;
}

bool html_data_write(FILE *out, const struct report *report, GError **error) {
    const struct profile *profile = report->profile;
    g_autoptr(Table) whole = table_new(profile, (struct scope){SCOPE_ALL, 0});
    if (!write_description(out, report, whole, error)) return false;
    write_table(out, "all", whole);
    // The table of a lone thread is that of the whole run, and the page does not offer it.
    if (profile->threads->len > 1) write_thread_tables(out, profile);
    write_section_tables(out, profile, report->view.scope);
    return html_data_write_paths(out, profile, 0, NULL, error);
}
