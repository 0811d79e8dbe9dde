// Writes a profile as the JSON blocks of the HTML report.
#include "report/html/html_data.h"

#include <inttypes.h>

#include "report/base/error.h"
#include "report/base/terminal.h"
#include "report/formats/notes.h"
#include "report/formats/sample_notes.h"
#include "report/html/document.h"
#include "report/html/html_calls.h"
#include "report/html/html_source.h"
#include "report/html/html_tables.h"
#include "report/model/doubts.h"
#include "report/model/hiding.h"
#include "report/model/paths.h"
#include "report/model/section_groups.h"
#include "report/model/stall.h"
#include "report/model/work.h"

static json_int_t number(uint64_t value) {
    return (json_int_t)MIN(value, INT64_MAX);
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

// The page calls an edge's amounts by these labels.
static json_t *describe_measures(void) {
    json_t *list = json_array();
    for (size_t i = 0; i < MEASURES; i++)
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

// A process's `origin` is when it began, on the axis that starts with the first of them.
static json_t *describe_processes(const struct profile *profile) {
    uint64_t first_ns = UINT64_MAX;
    for (uint32_t i = 0; i < profile->processes->len; i++) {
        uint64_t started_ns = profile_process(profile, i)->started_ns;
        if (started_ns > 0) first_ns = MIN(first_ns, started_ns);
    }
    json_t *list = json_array();
    for (uint32_t i = 0; i < profile->processes->len; i++) {
        const struct process *each = profile_process(profile, i);
        uint64_t origin_ns = each->started_ns > 0 ? each->started_ns - first_ns : 0;
        json_array_append_new(
            list, json_pack("{si si ss ss ss sI sI sI}", "pid", each->pid, "rank", each->rank,
                            "host", each->host, "command", each->command, "ending", each->ending,
                            "wall", number(each->wall_ns), "origin", number(origin_ns),
                            "droppedBelow", number(each->timeline_least_ns)));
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

static bool any_is_throttled(const struct profile *profile, const GArray *edges) {
    for (guint i = 0; i < edges->len; i++) {
        uint32_t callee = g_array_index(edges, struct edge, i).callee;
        if (profile_function(profile, callee)->throttled) return true;
    }
    return false;
}

// NO_FUNCTION if it calls no other.
static uint32_t longest_callee(const struct profile *profile, const GArray *edges,
                               uint32_t caller) {
    const struct edge *longest = NULL;
    for (guint i = 0; i < edges->len; i++) {
        const struct edge *edge = &g_array_index(edges, struct edge, i);
        if (edge->caller != caller || edge->callee == caller) continue;
        // Rows such as [kernel] and [unknown] are no functions.
        const char *func = profile_function(profile, edge->callee)->func;
        if (*func == '[' && !g_str_equal(func, HIDDEN_STAND_IN)) continue;
        if (!longest || amounts_compare(edge->cumtime_ns, longest->cumtime_ns) > 0) longest = edge;
    }
    return longest ? longest->callee : NO_FUNCTION;
}

static bool only_starts_threads(const struct function *function) {
    return g_str_has_prefix(function->func, "std::") ||
           g_str_equal(function->func, HIDDEN_STAND_IN) ||
           g_str_has_prefix(function->module, "libstdc++") ||
           g_str_has_prefix(function->module, "libc++");
}

// The function that the thread was started for, past those with which std::thread starts any.
static uint32_t start_function(const struct profile *profile, const struct thread *thread) {
    enum { MOST_STARTERS = 12 };
    uint32_t id = longest_callee(profile, thread->edges, NO_FUNCTION);
    for (int i = 0; i < MOST_STARTERS && only_starts_threads(profile_function(profile, id)); i++) {
        uint32_t callee = longest_callee(profile, thread->edges, id);
        if (callee == NO_FUNCTION) break;
        id = callee;
    }
    return id;
}

static json_t *describe_threads(const struct profile *profile) {
    g_autoptr(Waits) waits = waits_new(profile);
    json_t *list = json_array();
    for (uint32_t i = 0; i < profile->threads->len; i++) {
        const struct thread *each = profile_thread(profile, i);
        struct edge sum = sum_edges(each->edges);
        json_array_append_new(
            list,
            json_pack("{ss si sI sI sb sb so so so so so}", "name", each->name, "tid", each->tid,
                      "process", number(each->process), "start",
                      number(start_function(profile, each)), "isIdle", waits->is_idle[i],
                      "isPartial", any_is_throttled(profile, each->edges), "calls",
                      document_amount(sum.ncalls), "time", document_amount(sum.tottime_ns), "work",
                      document_amount(sum.worktime_ns), "blocked", document_amount(sum.blocked_ns),
                      "preempted", document_amount(sum.preempted_ns)));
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
            list, json_pack("{ss sI sI sI so sb ss sI}", "name", each->name, "process",
                            number(each->process), "start", number(each->start_ns), "wall",
                            number(each->wall_ns), "calls",
                            document_amount(sum_edges(each->edges).ncalls), "isPartial",
                            any_is_throttled(profile, each->edges), "group", group->name, "median",
                            number(group->count > 1 ? group->median_wall_ns : 0)));
    }
    return list;
}

// The stalled call's index among the slowest, or null.
static json_t *describe_stall(const struct table *whole) {
    const struct slow_call *slow = stall_find(whole).slow;
    return slow ? json_integer(slow - profile_slow_call(whole->profile, 0)) : json_null();
}

static bool write_description(FILE *out, const struct report *report, const struct table *whole,
                              bool holds_source, GError **error) {
    const struct profile *profile = report->profile;
    struct scope scope = report->view.scope;
    json_auto_t *description = json_pack(
        "{ss so ss so so so so so so so so sI so sb sb sb s{si si}}", "version", CALLPROF_VERSION,
        "measures", describe_measures(), "noCaller", describe_no_caller(&profile->run), "run",
        describe_run(&profile->run), "notes", describe_notes(whole), "functions",
        describe_functions(profile), "vias", describe_vias(profile), "processes",
        describe_processes(profile), "threads", describe_threads(profile), "sections",
        describe_sections(profile), "timers", describe_timers(profile), "firstSection",
        scope.kind == SCOPE_SECTION ? number(scope.index) : -1, "stall", describe_stall(whole),
        "hasLines", profile->lines->len > 0 || run_is_fast(&profile->run), "holdsSource",
        holds_source, "omitsSource", report->no_source, "buckets", "shortest", LENGTH_SHORT_NS,
        "perOctave", LENGTH_STEPS);
    if (!description) return fail(error, "there is not enough memory for the HTML report");
    document_describe(out, description);
    return true;
}

static void write_thread_paths(FILE *out, uint32_t thread, const GArray *paths, const guint *ids) {
    fprintf(out, OPEN_BLOCK("paths-%u") "[", thread);
    for (guint i = 0; i < paths->len; i++) {
        const struct path *path = &g_array_index(paths, struct path, i);
        fprintf(out, "%s%" PRId64 ",%u", i ? "," : "", parent_index(path->parent),
                ids ? ids[path->function] : path->function);
        document_add_amount(out, path->ncalls);
        document_add_amount(out, path->tottime_ns);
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
    bool holds_source = html_source_write(out, report, whole);
    if (!write_description(out, report, whole, holds_source, error)) return false;
    html_tables_write(out, report, whole);
    html_calls_write(out, profile);
    return html_data_write_paths(out, profile, 0, NULL, error);
}
