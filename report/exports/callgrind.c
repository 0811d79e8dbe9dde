// Valgrind's callgrind format, for KCachegrind and callgrind_annotate.
#include <inttypes.h>

#include "report/exports/exports.h"
#include "report/exports/labels.h"
#include "report/model/lines.h"

#define UNKNOWN "???"

struct callgrind {
    FILE *out;
    const struct profile *profile;
    GPtrArray *labels;
    GHashTable *objects, *files, *functions;  // from a name to its number
    bool with_lines;  // the profile's lines are of the whole run, not of a section
};

// A name is spelled once, after its number. A bare name could itself be taken for a number.
static void put_name(FILE *out, const char *key, GHashTable *numbers, const char *name) {
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, name));
    if (number) {
        fprintf(out, "%s=(%u)\n", key, number);
        return;
    }
    number = g_hash_table_size(numbers) + 1;
    g_hash_table_insert(numbers, (char *)name, GUINT_TO_POINTER(number));
    g_autofree char *printable = label_printable(*name ? name : UNKNOWN);
    fprintf(out, "%s=(%u) %s\n", key, number, printable);
}

// Writes the lines of the function's own file, or else those that were inlined from others. Returns
// the time that they leave of `tottime_ns`.
static uint64_t put_lines(const struct callgrind *file, uint32_t id, bool inlined,
                          uint64_t tottime_ns) {
    const char *own_file = profile_function(file->profile, id)->file, *current = own_file;
    struct line_range range = profile_lines_of(file->profile, id);
    for (guint i = 0; file->with_lines && i < range.count; i++) {
        const struct source_line *line = &range.lines[i];
        if (line->line == 0 || g_str_equal(line->file, own_file) == inlined) continue;
        if (inlined && line->file != current) put_name(file->out, "fi", file->files, line->file);
        if (inlined) current = line->file;
        uint64_t time_ns = MIN(line->tottime_ns, tottime_ns);
        fprintf(file->out, "%u %" PRIu64 "\n", line->line, time_ns);
        tottime_ns -= time_ns;
    }
    if (current != own_file) put_name(file->out, "fe", file->files, own_file);
    return tottime_ns;
}

static void put_function(const struct callgrind *file, uint32_t id, uint64_t tottime_ns) {
    const struct function *function = profile_function(file->profile, id);
    putc('\n', file->out);
    put_name(file->out, "ob", file->objects, function->module);
    put_name(file->out, "fl", file->files, function->file);
    put_name(file->out, "fn", file->functions, file->labels->pdata[id]);
    uint64_t rest_ns = put_lines(file, id, true, put_lines(file, id, false, tottime_ns));
    fprintf(file->out, "%u %" PRIu64 "\n", function->line, rest_ns);
}

static void put_call(const struct callgrind *file, const struct edge *edge) {
    const struct function *caller = profile_function(file->profile, edge->caller);
    const struct function *callee = profile_function(file->profile, edge->callee);
    put_name(file->out, "cob", file->objects, callee->module);
    // callgrind_annotate cuts its own folder off `fl` but not off `cfi`, and then sees two files.
    if (!g_str_equal(caller->file, callee->file)) {
        put_name(file->out, "cfi", file->files, callee->file);
    }
    put_name(file->out, "cfn", file->functions, file->labels->pdata[edge->callee]);
    // After `calls=0`, readers take the cost for the caller's own. So a call that was already open,
    // at a fork or at the start of a section, counts as one. So do calls that nothing counted.
    fprintf(file->out, "calls=%" PRIu64 " %u\n", MAX(amount_or_zero(edge->ncalls), 1),
            callee->line);
    // Readers sum a function's incoming calls, which must therefore leave out the recursive ones.
    fprintf(file->out, "%u %" PRIu64 "\n", caller->line, edge->primitive_ns);
}

static void put_header(FILE *out, const struct table *table) {
    g_autofree char *command = label_printable(table->profile->run.command);
    g_autofree char *clock = label_printable(table->profile->run.clock);
    fprintf(out,
            "# callgrind format\n"
            "version: 1\n"
            "creator: callprof " CALLPROF_VERSION
            "\n"
            "cmd: %s\n"
            "%s"
            "positions: line\n"
            "event: ns : Nanoseconds (%s clock)\n"
            "events: ns\n"
            "summary: %" PRIu64 "\n",
            command,
            table->uncounted_rows ? "desc: Calls: those that were not counted stand as 1\n" : "",
            clock, table->tottime_ns);
}

static int compare_callers(const void *left, const void *right) {
    const struct edge *one = left, *other = right;
    return COMPARE(one->caller, other->caller);
}

// NO_FUNCTION is written too, or a thread's entry that is also called would lose inclusive time.
static void put_functions(const struct callgrind *file, const struct table *table) {
    g_autoptr(GArray) edges = g_array_copy(table->edges);
    g_array_sort(edges, compare_callers);
    guint next_row = 0, next_edge = 0;
    for (uint32_t id = 0; id < file->labels->len; id++) {
        bool has_row = next_row < table->rows->len && table_row(table, next_row)->function == id;
        guint end = next_edge;
        while (end < edges->len && g_array_index(edges, struct edge, end).caller == id) end++;
        if (!has_row && end == next_edge && id != NO_FUNCTION) continue;
        put_function(file, id, has_row ? table_row(table, next_row++)->tottime_ns : 0);
        while (next_edge < end) put_call(file, &g_array_index(edges, struct edge, next_edge++));
    }
}

bool callgrind_write(FILE *out, const struct report *report, G_GNUC_UNUSED GError **error) {
    g_autoptr(Table) table = table_new(report->profile, report->view.scope);
    g_autoptr(GPtrArray) labels = labels_new(report->profile, ROOT_LABEL, NULL);
    g_autoptr(GHashTable) objects = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) functions = g_hash_table_new(g_str_hash, g_str_equal);
    put_header(out, table);
    put_functions(&(struct callgrind){out, report->profile, labels, objects, files, functions,
                                      table->scope.kind == SCOPE_ALL},
                  table);
    return true;
}
