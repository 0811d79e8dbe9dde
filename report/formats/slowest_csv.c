// Writes the slowest calls as CSV.
#include "report/formats/csv_measures.h"
#include "report/formats/slowest.h"
#include "report/model/call_sections.h"

#define COLUMNS "func,duration,start,pid,tid,section,worktime,blocked,preempted,stack,ending,id"

// In bytes: one name can be repeated in thousands of rows.
enum { LONGEST_NAME = 200 };

static void append_name(GString *stack, const struct profile *profile, uint32_t function) {
    const char *name = profile_function(profile, function)->func;
    size_t length = utf8_prefix_length(name, LONGEST_NAME);
    if (stack->len > 0) g_string_append(stack, " > ");
    g_string_append_len(stack, name, (gssize)length);
    if (name[length]) g_string_append(stack, "...");
}

char *slow_call_stack(const struct profile *profile, const struct slow_call *slow) {
    GString *stack = g_string_new(slow->callers_are_cut ? "..." : "");
    for (uint32_t i = 0; i < slow->caller_count; i++) append_name(stack, profile, slow->callers[i]);
    append_name(stack, profile, slow->call.function);
    return g_string_free(stack, FALSE);
}

static int compare_durations(const void *left, const void *right) {
    const struct slow_call *one = *(const struct slow_call *const *)left;
    const struct slow_call *other = *(const struct slow_call *const *)right;
    return COMPARE(other->call.duration_ns, one->call.duration_ns);
}

static bool has_non_ascii_names(const struct profile *profile) {
    bool ascii = true;
    for (guint id = 1; ascii && id < profile->functions->len; id++) {
        ascii = profile_function(profile, id)->ascii;
    }
    for (guint i = 0; ascii && i < profile->sections->len; i++) {
        ascii = g_str_is_ascii(profile_section(profile, i)->name);
    }
    return !ascii;
}

static void write_call(struct csv_writer *csv, const struct profile *profile,
                       const struct slow_call *slow, const struct section *section) {
    const struct call *call = &slow->call;
    g_autofree char *stack = slow_call_stack(profile, slow);
    csv_text(csv, profile_function(profile, call->function)->func);
    csv_seconds(csv, call->duration_ns);
    csv_seconds(csv, call->start_ns);
    csv_integer(csv, (uint32_t)profile_process(profile, call->process)->pid);
    csv_integer(csv, (uint32_t)call->tid);
    csv_text(csv, section ? section->name : "");
    csv_amount(csv, MEASURE_WORKTIME, call->worktime_ns);
    csv_amount(csv, MEASURE_BLOCKED, call->blocked_ns);
    csv_amount(csv, MEASURE_PREEMPTED, call->preempted_ns);
    csv_text(csv, stack);
    csv_text(csv, call_ending_name(call->ending));
    csv_integer(csv, call->function);
    csv_end_row(csv);
}

bool slowest_write_csv(FILE *out, const struct report *report, G_GNUC_UNUSED GError **error) {
    const struct profile *profile = report->profile;
    g_autoptr(GPtrArray) calls = g_ptr_array_new();
    for (guint i = 0; i < profile->slowest->len; i++) {
        const struct slow_call *slow = profile_slow_call(profile, i);
        if (view_shows_slowest_of(&report->view, profile, slow->call.function)) {
            g_ptr_array_add(calls, (void *)slow);
        }
    }
    g_ptr_array_sort(calls, compare_durations);
    g_autoptr(GPtrArray) sections = sections_in_time_order(profile);
    struct csv_writer csv = {.out = out, .decimal_comma = report->decimal_comma};
    csv_header(&csv, COLUMNS, has_non_ascii_names(profile));
    for (guint i = 0; i < view_limit(&report->view, calls->len); i++) {
        const struct slow_call *slow = calls->pdata[i];
        write_call(&csv, profile, slow, call_section(sections, &slow->call));
    }
    return true;
}
