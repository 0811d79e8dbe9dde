// speedscope's JSON format, with a profile for each thread or process. It is written piece by
// piece, since a tree of JSON values would take many times the file's size.
#include <inttypes.h>
#include <jansson.h>

#include "report/base/csv_writer.h"
#include "report/exports/exports.h"
#include "report/exports/labels.h"
#include "report/exports/stacks.h"

// speedscope knows its format by this exact text.
#define SCHEMA "https://www.speedscope.app/file-format-schema.json"

static void put_text(FILE *out, const char *text) {
    json_auto_t *string = json_string(text);
    json_dumpf(string, out, JSON_ENCODE_ANY);
}

// A frame's index is its function's id.
static void put_frames(FILE *out, const struct profile *profile) {
    g_autoptr(GPtrArray) labels = labels_new(profile, OTHER_CALLS_LABEL, NULL);
    for (uint32_t id = 0; id < labels->len; id++) {
        const struct function *function = profile_function(profile, id);
        fputs(id ? ",\n{\"name\": " : "\n{\"name\": ", out);
        put_text(out, function->hidden ? "" : labels->pdata[id]);
        if (*function->file && !function->hidden) {
            fputs(", \"file\": ", out);
            put_text(out, function->file);
            fprintf(out, ", \"line\": %u", function->line);
        }
        putc('}', out);
    }
}

static void put_sample(FILE *out, const struct stack *stack) {
    uint32_t functions[DEEPEST_STACK + 1];
    stack_spell(stack, functions);
    for (uint32_t level = 0; level < stack->depth; level++) {
        char text[1 + MOST_DIGITS] = {level ? ',' : '['};
        fwrite(text, 1 + format_digits(text + 1, functions[level]), 1, out);
    }
    putc(']', out);
}

static void put_profile(FILE *out, const char *name, const GPtrArray *samples) {
    fputs("\n{\"type\": \"sampled\", \"unit\": \"nanoseconds\", \"name\": ", out);
    put_text(out, name);
    fputs(", \"samples\": [", out);
    for (guint i = 0; i < samples->len; i++) {
        fputs(i ? ",\n" : "\n", out);
        put_sample(out, samples->pdata[i]);
    }
    fputs("],\n\"weights\": [", out);
    uint64_t total_ns = 0;
    for (guint i = 0; i < samples->len; i++) {
        const struct stack *stack = samples->pdata[i];
        fprintf(out, "%s%" PRIu64, i ? "," : "", stack->tottime_ns);
        total_ns += stack->tottime_ns;
    }
    fprintf(out, "],\n\"startValue\": 0, \"endValue\": %" PRIu64 "}", total_ns);
}

static void put_profiles(FILE *out, const struct report *report) {
    enum scope_kind parts = report->view.each ? report->view.scope.kind : SCOPE_THREAD;
    g_autoptr(GPtrArray) stacks = stacks_new(report->profile, &report->view, parts);
    g_autoptr(GPtrArray) samples = g_ptr_array_new();
    if (stacks->len == 0) put_profile(out, "no calls", samples);  // speedscope needs one
    for (guint next = 0; next < stacks->len;) {
        if (next > 0) putc(',', out);
        uint32_t part = ((const struct stack *)stacks->pdata[next])->part;
        g_ptr_array_set_size(samples, 0);
        for (; next < stacks->len; next++) {
            struct stack *stack = stacks->pdata[next];
            if (stack->part != part) break;
            if (stack->tottime_ns > 0) g_ptr_array_add(samples, stack);
        }
        g_autofree char *name = stacks_part_label(report->profile, parts, part);
        put_profile(out, name, samples);
    }
}

bool speedscope_write(FILE *out, const struct report *report, G_GNUC_UNUSED GError **error) {
    fputs("{\"$schema\": \"" SCHEMA "\",\n\"exporter\": \"callprof@" CALLPROF_VERSION "\",\n", out);
    fputs("\"name\": ", out);
    put_text(out, report->profile->run.command);
    fputs(",\n\"shared\": {\"frames\": [", out);
    put_frames(out, report->profile);
    fputs("]},\n\"profiles\": [", out);
    put_profiles(out, report);
    fputs("]}\n", out);
    return true;
}
