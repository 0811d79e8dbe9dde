// Folded stacks, for flame graph tools: `main;parse;next_token 1200`, in nanoseconds of self time.
#include <inttypes.h>
#include <string.h>

#include "report/exports/exports.h"
#include "report/exports/labels.h"
#include "report/exports/stacks.h"

// The format has no escapes, so whatever a reader would take for syntax is replaced.
static void adapt(GString *label) {
    g_strdelimit(label->str, ";", ':');
    // `step 12` would be a name and a first count, as in a differential graph.
    char *space = strrchr(label->str, ' ');
    while (space && space[1 + strspn(space + 1, G_CSET_DIGITS ".")] == '\0') {
        *space = '-';
        space = strrchr(label->str, ' ');
    }
    // `name_[k]` would be a name and a colour.
    char *end = label->str + label->len;
    if (label->len >= 4 && g_str_has_prefix(end - 4, "_[") && end[-1] == ']') {
        g_string_append_c(label, '_');
    }
    // A line that starts with # is a comment to some readers.
    if (label->str[0] == '#') g_string_prepend_c(label, '_');
}

static void put_part(FILE *out, const struct report *report, uint32_t part) {
    g_autofree char *name = stacks_part_label(report->profile, report->view.scope.kind, part);
    g_autoptr(GString) label = g_string_new(name);
    adapt(label);
    fprintf(out, "%s;", label->str);
}

bool folded_write(FILE *out, const struct report *report, G_GNUC_UNUSED GError **error) {
    const struct view *view = &report->view;
    g_autoptr(GPtrArray) labels = labels_new(report->profile, OTHER_CALLS_LABEL, adapt);
    g_autoptr(GPtrArray) stacks = stacks_new(report->profile, view, view->scope.kind);
    for (guint i = 0; i < stacks->len; i++) {
        const struct stack *stack = stacks->pdata[i];
        if (stack->tottime_ns == 0) continue;
        if (view->each) put_part(out, report, stack->part);
        uint32_t functions[DEEPEST_STACK + 1];
        stack_spell(stack, functions);
        for (uint32_t level = 0; level < stack->depth; level++) {
            if (level > 0) putc(';', out);
            fputs(labels->pdata[functions[level]], out);
        }
        fprintf(out, " %" PRIu64 "\n", stack->tottime_ns);
    }
    return true;
}
