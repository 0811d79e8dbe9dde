// Writes the slowest calls, with where their time went, and the timeline.
#include "report/html/html_calls.h"

#include "report/html/document.h"
#include "report/model/breakdown.h"

// function, process, tid, ending, start, duration, work, blocked, preempted
static void write_call(FILE *out, const struct call *call) {
    fprintf(out, "%u,%u,%d,%d", call->function, call->process, call->tid, (int)call->ending);
    document_add_amount(out, call->start_ns);
    document_add_amount(out, call->duration_ns);
    document_add_amount(out, call->worktime_ns);
    document_add_amount(out, call->blocked_ns);
    document_add_amount(out, call->preempted_ns);
}

// Each part below the call is [depth, function, is a sum, is the longest, time, and its three
// parts].
static void write_breakdown(FILE *out, const struct profile *profile,
                            const struct slow_call *slow) {
    g_autoptr(GArray) parts = breakdown_new(profile, slow);
    for (guint i = 1; i < parts->len; i++) {
        const struct call_part *part = &g_array_index(parts, struct call_part, i);
        fprintf(out, "%s[%u,%u,%d,%d", i > 1 ? "," : "", part->depth, part->function, part->is_sum,
                part->is_longest);
        document_add_amount(out, part->ns);
        document_add_amount(out, part->worktime_ns);
        document_add_amount(out, part->blocked_ns);
        document_add_amount(out, part->preempted_ns);
        fputs("]", out);
    }
}

// [[call], its index in the timeline or -1, 1 if its callers are cut, [callers], [breakdown]]
static void write_slow_call(FILE *out, const struct profile *profile,
                            const struct slow_call *slow) {
    guint place = profile_find_in_timeline(profile, &slow->call);
    fputs("[[", out);
    write_call(out, &slow->call);
    fprintf(out, "],%d,%d,[", place < profile->timeline->len ? (int)place : -1,
            slow->callers_are_cut);
    for (uint32_t i = 0; i < slow->caller_count; i++) {
        fprintf(out, "%s%u", i ? "," : "", slow->callers[i]);
    }
    fputs("],[", out);
    write_breakdown(out, profile, slow);
    fputs("]]", out);
}

static void write_phases(FILE *out, const GArray *phases) {
    json_auto_t *list = json_array();
    for (guint i = 0; i < phases->len; i++) {
        const struct long_phase *phase = &g_array_index(phases, struct long_phase, i);
        json_array_append_new(
            list, json_pack("[sIioo]", phase->name, (json_int_t)phase->process, phase->tid,
                            document_amount(phase->start_ns), document_amount(phase->duration_ns)));
    }
    document_write_block(out, "long-phases", list);
}

void html_calls_write(FILE *out, const struct profile *profile) {
    fputs(OPEN_BLOCK("slow-calls") "[", out);
    for (guint i = 0; i < profile->slowest->len; i++) {
        if (i > 0) fputs(",", out);
        write_slow_call(out, profile, profile_slow_call(profile, i));
    }
    fputs("]" CLOSE_BLOCK OPEN_BLOCK("long-calls") "[", out);
    for (guint i = 0; i < profile->timeline->len; i++) {
        if (i > 0) fputs(",", out);
        write_call(out, profile_timeline_call(profile, i));
    }
    fputs("]" CLOSE_BLOCK, out);
    write_phases(out, profile->phases);
}
