// Finds, reads, finishes and merges the inputs of a command, and prints what it meets.
#include "report/commands/inputs.h"

#include "report/commands/environment.h"
#include "report/commands/message.h"
#include "report/commands/progress.h"
#include "report/folder/unfinished.h"
#include "report/model/limits.h"
#include "report/model/merge.h"
#include "report/record/record_set.h"

static GArray *find(const char *const *paths, GError **error) {
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    GArray *inputs = input_search(paths, warnings, error);
    for (guint i = 0; i < warnings->len; i++) {
        message("warning: %s", (const char *)warnings->pdata[i]);
    }
    return inputs;
}

// A folder that cannot be written is no reason to withhold the report.
static void finish(const struct input *input, const struct profile *profile, bool decimal_comma) {
    g_autoptr(GError) problem = NULL;
    if (unfinished_finish(input->unfinished, input->records, profile, decimal_comma, &problem)) {
        message("finished the profile in %s", input->unfinished);
    } else {
        message("warning: %s stays unfinished: %s", input->unfinished, problem->message);
    }
}

// Records that could not be read. They fail the command only if nothing else could.
struct unread {
    guint count;
    GError *first_cause;
};

static bool account_for(struct unread unread, struct profile *sum, GError **error) {
    g_autoptr(GError) cause = unread.first_cause;
    if (cause && sum) record_set_warn(sum, unread.count, cause);
    if (!sum) g_propagate_error(error, g_steal_pointer(&cause));
    return sum != NULL;
}

struct profile *inputs_load_and_finish(const char *const *paths, struct input_options options,
                                       bool decimal_comma, GError **error) {
    g_autoptr(GArray) inputs = find(paths, error);
    if (!inputs) return NULL;
    g_autoptr(Symbolizer) symbolizer = symbolizer_from_environment();
    g_autoptr(Profile) sum = NULL;
    struct unread unread = {0};
    for (guint i = 0; i < inputs->len; i++) {
        const struct input *input = &g_array_index(inputs, struct input, i);
        progress_show(i, inputs->len);
        // Asked first: a process that ends during the reading has calls that the reading missed.
        bool can_finish = input->unfinished && unfinished_has_ended(input->records);
        g_autoptr(GError) cause = NULL;
        g_autoptr(Profile) part = input_read(input, options, inputs->len, symbolizer, &cause);
        if (!part && input->store) {
            g_clear_error(&unread.first_cause);
            g_propagate_error(error, g_steal_pointer(&cause));
            return NULL;
        }
        if (!part) {
            unread.count += MAX(input->records->len, 1);
            if (!unread.first_cause) unread.first_cause = g_steal_pointer(&cause);
            continue;
        }
        if (can_finish) finish(input, part, decimal_comma);
        if (sum) {
            profile_merge(sum, part);
        } else {
            sum = g_steal_pointer(&part);
        }
    }
    progress_hide();
    if (!account_for(unread, sum, error)) return NULL;
    if (inputs->len > 1 && !limits_check_totals(sum, 0, error)) {
        g_prefix_error(error, "cannot merge these profiles: ");
        return NULL;
    }
    return g_steal_pointer(&sum);
}
