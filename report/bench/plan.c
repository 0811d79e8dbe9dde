// Works out which commands a benchmark runs, and which columns it has.
#include "report/bench/plan.h"

#include <string.h>

#include "report/base/error.h"
#include "report/base/shell_word.h"
#include "report/bench/sweep.h"
#include "report/model/profile.h"

struct workload {
    char *name;
    GStrv words, reference;
};

static void workload_clear(void *element) {
    struct workload *workload = element;
    g_free(workload->name);
    g_strfreev(workload->words);
    g_strfreev(workload->reference);
}

static void job_clear(void *element) {
    g_strfreev(((struct bench_job *)element)->words);
}

static char *trimmed(const char *text, size_t length) {
    return g_strstrip(g_strndup(text, length));
}

// The `=` that ends a watch's label, or NULL: those of `operator==` and `operator<=` do not.
static const char *end_of_label(const char *watch) {
    bool in_operator = g_regex_match_simple("^[^=]*\\boperator[^\\w=]*=", watch, G_REGEX_RAW, 0);
    return in_operator ? NULL : strchr(watch, '=');
}

static bool add_watch(struct plan *plan, guint index, const char *watch, GError **error) {
    const char *equals = end_of_label(watch);
    g_autofree char *typed = trimmed(watch, equals ? (size_t)(equals - watch) : strlen(watch));
    g_autofree char *label = text_make_valid(typed);
    const char *func = plan->funcs[index] = g_strstrip(g_strdup(equals ? equals + 1 : watch));
    if (!*label || !*func) return fail(error, "--watch needs [LABEL=]FUNC, not '%s'", watch);
    if (g_str_equal(label, TOTAL_LABEL) || results_have_label(plan->results, label)) {
        return fail(error, "two columns would be named '%s'; rename one with --watch LABEL=%s",
                    label, func);
    }
    g_ptr_array_add(plan->results->labels, g_steal_pointer(&label));
    return true;
}

static bool add_columns(struct plan *plan, const struct plan_request *request, GError **error) {
    guint count = request->watches ? g_strv_length(request->watches) : 0;
    plan->funcs = g_new0(char *, count + 1);
    for (guint i = 0; i < count; i++) {
        if (!add_watch(plan, i, request->watches[i], error)) return false;
    }
    g_ptr_array_add(plan->results->labels, g_strdup(TOTAL_LABEL));

    count = request->within ? g_strv_length(request->within) : 0;
    plan->within = g_new0(char *, count + 1);
    for (guint i = 0; i < count; i++) {
        plan->within[i] = g_strstrip(text_make_valid(request->within[i]));
        if (!*plan->within[i]) return fail(error, "--within needs a function's name");
    }
    plan->results->within = g_strdupv(plan->within);
    return true;
}

// Such a word would reach the program as an argument, and the wrong thing would be timed.
static const char *find_shell_operator(const char *command, GStrv words) {
    static const char *const operators[] = {"|", "||", "&",  "&&",   ";",          "<",
                                            ">", ">>", "2>", "2>&1", ">/dev/null", "2>/dev/null"};
    g_auto(GStrv) unquoted = g_strsplit_set(command, " \t\n", -1);
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++) {
        if (g_strv_contains((const char *const *)words, operators[i]) &&
            g_strv_contains((const char *const *)unquoted, operators[i])) {
            return operators[i];
        }
    }
    return NULL;
}

static bool split_words(const char *option, const char *command, GStrv *words, GError **error) {
    g_autoptr(GError) cause = NULL;
    if (!g_shell_parse_argv(command, NULL, words, &cause)) {
        if (cause->code == G_SHELL_ERROR_EMPTY_STRING) {
            return fail(error, "%s has an empty command", option);
        }
        return fail(error, "%s has an unfinished quote or backslash in: %s", option, command);
    }
    const char *found = find_shell_operator(command, *words);
    if (!found) return true;
    g_autofree char *quoted = shell_word(command);
    return fail(error, "%s runs without a shell, so its %s would be an argument; use sh -c %s",
                option, found, quoted);
}

// The workload that `text` names before its first `=`, or NULL.
static struct workload *named_workload(const GArray *workloads, const char *text) {
    if (!strchr(text, '=')) return NULL;
    g_autofree char *name = trimmed(text, strcspn(text, "="));
    for (guint i = 0; i < workloads->len; i++) {
        struct workload *workload = &g_array_index(workloads, struct workload, i);
        if (g_str_equal(workload->name, name)) return workload;
    }
    return NULL;
}

static bool add_workload(GArray *workloads, const char *text, GError **error) {
    const char *equals = strchr(text, '=');
    g_autofree char *name = trimmed(text, equals ? (size_t)(equals - text) : 0);
    // `./app --size=3` has an `=`, but no name.
    if (!equals || !*name || strstr(name, " -")) {
        return fail(error, "--workload needs NAME='COMMAND', not '%s'", text);
    }
    if (named_workload(workloads, text)) return fail(error, "two workloads are named '%s'", name);
    struct workload workload = {.name = g_steal_pointer(&name)};
    bool split = split_words("--workload", equals + 1, &workload.words, error);
    g_array_append_val(workloads, workload);
    return split;
}

static bool list_workloads(GArray *workloads, const struct plan_request *request, GError **error) {
    bool has_command = request->command && request->command[0];
    if (has_command && request->workloads) {
        return fail(error,
                    "give either --workload or a command, not both; is '%s' outside its quotes?",
                    request->command[0]);
    }
    if (has_command) {
        struct workload only = {g_strdup(UNNAMED_WORKLOAD), g_strdupv(request->command), NULL};
        g_array_append_val(workloads, only);
    }
    for (char **text = request->workloads; text && *text; text++) {
        if (!add_workload(workloads, *text, error)) return false;
    }
    return workloads->len > 0 || fail(error, "name the command to time, after --, or a --workload");
}

static bool list_references(GArray *workloads, char *const *against, GError **error) {
    g_auto(GStrv) shared = NULL;
    for (; *against; against++) {
        struct workload *workload = named_workload(workloads, *against);
        GStrv *words = workload ? &workload->reference : &shared;
        if (*words) {
            return fail(error, "--against is given twice; for one workload, use NAME='COMMAND'");
        }
        const char *command = workload ? strchr(*against, '=') + 1 : *against;
        if (!split_words("--against", command, words, error)) return false;
        if (!workload && strchr(shared[0], '=') && !g_file_test(shared[0], G_FILE_TEST_EXISTS)) {
            return fail(error, "--against '%s' names no workload before its =", command);
        }
    }
    for (guint i = 0; i < workloads->len; i++) {
        struct workload *workload = &g_array_index(workloads, struct workload, i);
        if (!workload->reference) workload->reference = g_strdupv(shared);
    }
    return true;
}

static bool add_job(struct plan *plan, const struct workload *workload, guint combination,
                    bool is_reference, GError **error) {
    GStrv pattern = is_reference ? workload->reference : workload->words;
    if (!pattern) return true;
    struct bench_job job = {.words = sweep_fill(plan->sweep, combination, pattern, error),
                            .is_reference = is_reference};
    if (!job.words) return false;
    g_auto(GStrv) setting = sweep_setting(plan->sweep, combination);
    g_autofree char *command = shell_words(job.words);
    job.row = results_add_row(is_reference ? plan->against : plan->results, workload->name, setting,
                              command);
    g_array_append_val(plan->jobs, job);
    return job.row || fail(error, "two rows of '%s' would have the same name", workload->name);
}

static bool add_jobs(struct plan *plan, const GArray *workloads, GError **error) {
    for (guint i = 0; i < workloads->len; i++) {
        const struct workload *workload = &g_array_index(workloads, struct workload, i);
        for (guint combination = 0; combination < sweep_size(plan->sweep); combination++) {
            if (!add_job(plan, workload, combination, false, error) ||
                !add_job(plan, workload, combination, true, error)) {
                return false;
            }
        }
    }
    return sweep_check_used(plan->sweep, error);
}

struct plan *plan_new(const struct plan_request *request, GError **error) {
    g_autoptr(Plan) plan = g_new0(struct plan, 1);
    plan->results = results_new();
    plan->results->machine = machine_this();
    plan->against = request->against ? results_new() : NULL;
    plan->jobs = g_array_new(FALSE, FALSE, sizeof(struct bench_job));
    g_array_set_clear_func(plan->jobs, job_clear);
    g_autoptr(GArray) workloads = g_array_new(FALSE, FALSE, sizeof(struct workload));
    g_array_set_clear_func(workloads, workload_clear);

    plan->sweep = sweep_parse(request->parameters, error);
    bool planned = plan->sweep && add_columns(plan, request, error) &&
                   list_workloads(workloads, request, error) &&
                   (!request->against || list_references(workloads, request->against, error)) &&
                   add_jobs(plan, workloads, error);
    return planned ? g_steal_pointer(&plan) : NULL;
}

void plan_free(struct plan *plan) {
    g_strfreev(plan->funcs);
    g_strfreev(plan->within);
    g_clear_pointer(&plan->sweep, g_array_unref);
    g_array_unref(plan->jobs);
    results_free(plan->results);
    results_free(plan->against);
    g_free(plan);
}

char *job_name(const struct bench_job *job) {
    return g_strconcat(job->row->name, job->is_reference ? " (reference)" : "", NULL);
}
