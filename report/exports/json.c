// The profile as one JSON document, which docs/exports.md describes. It is written an element at a
// time, each on a line of its own, so that memory does not grow with the file.
#include <jansson.h>

#include "report/exports/exports.h"
#include "report/exports/labels.h"
#include "report/model/doubts.h"

// Raised when a member is removed or changes its meaning; not when one is added.
enum { DOCUMENT_VERSION = 1 };

// More digits would show the error of binary fractions. These hold 11 days to the nanosecond.
enum { DUMP_FLAGS = JSON_ENCODE_ANY | JSON_REAL_PRECISION(15) };

struct document {
    FILE *out;
    const struct profile *profile;
    const struct view *view;
    GPtrArray *labels;
};

static json_t *count(uint64_t number) {
    return json_integer((json_int_t)MIN(number, INT64_MAX));
}

static json_t *count_or_null(uint64_t number) {
    return is_measured(number) ? count(number) : json_null();
}

static json_t *seconds(uint64_t time_ns) {
    return json_real((double)time_ns / NS_PER_SECOND);
}

static json_t *amount(enum measure measure, uint64_t number) {
    if (!is_measured(number)) return json_null();
    return measures[measure].is_time ? seconds(number) : count(number);
}

// These two return `object`.
static json_t *with_row(json_t *object, const struct row *row) {
    struct measure_list list = measures_in(IN_FUNCTIONS, MEASURES_ALL);
    for (const enum measure *each = list.at; each < list.at + list.count; each++) {
        json_object_set_new(object, measures[*each].name, amount(*each, row_amount(row, *each)));
    }
    json_object_set_new(object, "max_is_bound", json_boolean(row_max_is_bound(row)));
    return object;
}

static json_t *with_edge(json_t *object, const struct edge *edge) {
    struct measure_list list = measures_in(IN_CALLERS, MEASURES_ALL);
    for (const enum measure *each = list.at; each < list.at + list.count; each++) {
        json_object_set_new(object, measures[*each].name, amount(*each, edge_amount(edge, *each)));
    }
    return object;
}

static json_t *totals_object(const struct table *table) {
    json_t *object = json_object();
    struct measure_list list = measures_in(IN_TOTALS, MEASURES_ALL);
    for (const enum measure *each = list.at; each < list.at + list.count; each++) {
        json_object_set_new(object, measures[*each].name, amount(*each, table_total(table, *each)));
    }
    return object;
}

// The put_ functions free the values that they are given.
static void put_value(FILE *out, json_t *value, size_t flags) {
    g_autofree char *text = json_dumps(value, DUMP_FLAGS | flags);
    fputs(text, out);
    json_decref(value);
}

static void put_key(FILE *out, const char *key) {
    fprintf(out, ",\n\"%s\": ", key);
}

static void put_member(FILE *out, const char *key, json_t *value) {
    put_key(out, key);
    put_value(out, value, 0);
}

// Leaves the object open for more members.
static void put_object_start(FILE *out, json_t *members) {
    putc('{', out);
    put_value(out, members, JSON_EMBED);
}

typedef json_t *element_maker(const struct document *document, const void *source, guint index);

static void put_array(const struct document *document, const char *key, element_maker *make,
                      const void *source, guint length) {
    put_key(document->out, key);
    putc('[', document->out);
    for (guint i = 0; i < length; i++) {
        fputs(i ? ",\n  " : "\n  ", document->out);
        put_value(document->out, make(document, source, i), 0);
    }
    putc(']', document->out);
}

// The format strings and their arguments stand pair by pair.
// clang-format off
static json_t *run_object(const struct run *run) {
    return json_pack("{ss ss ss sb sb sI so so so so so so so}",
        "command", run->command,
        "ending", run->ending,
        "clock", run->clock,
        "throttle", run->throttle,
        "only", run->only,
        "started", (json_int_t)run->started,
        "wall", seconds(run->wall_ns),
        "samples", count(run->samples),
        "dropped_samples", count(run->dropped_samples),
        "repairs", count(run->repairs),
        "lost_calls", count(run->lost_calls),
        "lost_samples", count_or_null(run->lost_samples),
        "cut_stacks", count_or_null(run->cut_stacks));
}

static json_t *function_object(const struct document *document, const void *table, guint index) {
    const struct row *row = table_row(table, index);
    const struct function *function = profile_function(document->profile, row->function);
    json_t *object = json_pack("{so ss}", "id", count(row->function), "func", function->func);
    json_object_update_new(with_row(object, row), json_pack("{ss ss so ss ss ss}",
        "note", row_note(document->profile, row),
        "file", function->file,
        "line", count(function->line),
        "module", function->module,
        "signature", function->signature,
        "label", document->labels->pdata[row->function]));
    return object;
}

static json_t *caller_object(const struct document *document, const void *edges, guint index) {
    const struct edge *edge = &g_array_index((const GArray *)edges, struct edge, index);
    json_t *object = json_pack("{ss ss}",
        "caller", profile_function(document->profile, edge->caller)->func,
        "callee", profile_function(document->profile, edge->callee)->func);
    json_object_update_new(with_edge(object, edge), json_pack("{ss so so}",
        "via", profile_via(document->profile, edge->caller, edge->callee),
        "caller_id", count(edge->caller),
        "callee_id", count(edge->callee)));
    return object;
}

static json_t *process_object(const struct profile *profile, uint32_t index) {
    const struct process *process = profile_process(profile, index);
    return json_pack("{si ss so ss ss so}",
        "pid", process->pid,
        "host", process->host,
        "rank", process->rank == NO_RANK ? json_null() : json_integer(process->rank),
        "command", process->command,
        "ending", process->ending,
        "wall", seconds(process->wall_ns));
}

static json_t *thread_object(const struct profile *profile, uint32_t index) {
    const struct thread *thread = profile_thread(profile, index);
    return json_pack("{ss so si si}",
        "name", thread->name,
        "process", count(thread->process),
        "pid", profile_process(profile, thread->process)->pid,
        "tid", thread->tid);
}

static json_t *section_object(const struct profile *profile, uint32_t index) {
    const struct section *section = profile_section(profile, index);
    return json_pack("{ss so so so}",
        "name", section->name,
        "process", count(section->process),
        "start", seconds(section->start_ns),
        "wall", seconds(section->wall_ns));
}
// clang-format on

static json_t *warning_text(G_GNUC_UNUSED const struct document *document, const void *warnings,
                            guint index) {
    return json_string(warning_at(warnings, index)->message);
}

// Adds the scope's totals to the open object and, if `with_tables`, its functions and callers.
static void put_scope(const struct document *document, struct scope scope, bool with_tables) {
    struct view view = *document->view;
    view.scope = scope;
    view.each = false;
    g_autoptr(Table) table =
        with_tables ? view_table(&view, document->profile, 0) : table_new(document->profile, scope);
    fputs(", ", document->out);
    put_value(document->out, totals_object(table), JSON_EMBED);
    if (!with_tables) return;
    put_array(document, "functions", function_object, table, view_limit(&view, table->rows->len));
    g_autoptr(GArray) edges = view_edges(&view, table);
    put_array(document, "callers", caller_object, edges, view_limit(&view, edges->len));
}

static void put_parts(const struct document *document, const char *key, enum scope_kind kind,
                      json_t *(*make)(const struct profile *, uint32_t)) {
    bool with_tables = document->view->each && document->view->scope.kind == kind;
    put_key(document->out, key);
    putc('[', document->out);
    for (uint32_t i = 0; i < scope_count(document->profile, kind); i++) {
        fputs(i ? ",\n  " : "\n  ", document->out);
        put_object_start(document->out, make(document->profile, i));
        put_scope(document, (struct scope){kind, i}, with_tables);
        putc('}', document->out);
    }
    putc(']', document->out);
}

bool json_write(FILE *out, const struct report *report, GError **error) {
    const struct profile *profile = report->profile;
    g_autoptr(GPtrArray) labels = labels_new(profile, ROOT_LABEL, NULL);
    g_autoptr(GArray) warnings = profile_all_warnings(profile);
    struct document document = {out, profile, &report->view, labels};
    struct scope scope = report->view.each ? (struct scope){SCOPE_ALL, 0} : report->view.scope;
    bool of_section = scope.kind == SCOPE_SECTION;
    put_object_start(out, json_pack("{ss si}", "format", "callprof", "version", DOCUMENT_VERSION));
    put_member(out, "run", run_object(&profile->run));
    put_array(&document, "warnings", warning_text, warnings, warnings->len);
    put_member(out, "section",
               of_section ? json_string(profile_section(profile, scope.index)->name) : json_null());
    put_scope(&document, scope, true);
    put_parts(&document, "processes", SCOPE_PROCESS, process_object);
    put_parts(&document, "threads", SCOPE_THREAD, thread_object);
    put_parts(&document, "sections", SCOPE_SECTION, section_object);
    put_key(out, "timers");
    if (!timers_write_json(out, report, error)) return false;
    fputs("}\n", out);
    return true;
}
