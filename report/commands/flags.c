// `callprof flags`: prints the compile flags that make a program profilable, tuned by a profile.
#include <stdio.h>

#include "report/base/figures.h"
#include "report/commands/commands.h"
#include "report/commands/compiler.h"
#include "report/commands/gcc_flags.h"
#include "report/commands/inputs.h"
#include "report/commands/message.h"
#include "report/commands/options.h"
#include "report/model/clocks.h"
#include "report/model/doubts.h"
#include "report/model/hiding.h"
#include "report/model/match.h"
#include "report/model/uncounted.h"
#include "report/model/untimed.h"
#include "report/tuning/exclusions.h"

enum { MOST_SHOWN_NAMES = 25, FEWEST_TRUSTED_SAMPLES = 1000 };

#define ATTRIBUTE "__attribute__((no_instrument_function))"

static const struct usage usage = {
    .name = "flags",
    .operands = "[PATH ...]",
    .summary =
        "Prints the flags to compile with, on one line, for gcc, clang or gfortran.\n"
        "Given a profile, they leave out its hot short functions and the standard library.",
    .examples =
        "  cc -O2 $(callprof flags --after-inlining) app.c -o app\n"
        "  make CFLAGS=\"-O2 $(callprof flags --after-inlining)\"\n"
        "  cc -O2 $(callprof flags prof) app.c -o app\n"
        "  cc -O2 $(callprof flags --keep hash prof) app.c -o app\n"
        "  clang++ -O2 $(callprof flags --compiler clang++) app.cpp -o app\n",
};

// Names the functions of a group after `heading`, unless there are none. Overloads are named once.
static void print_group(const char *heading, const GPtrArray *group) {
    if (group->len == 0) return;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) names = g_string_new(NULL);
    uint64_t ncalls = 0;
    for (guint i = 0; i < group->len; i++) {
        const struct hook_cost *cost = group->pdata[i];
        ncalls += cost->ncalls;
        bool is_new = g_hash_table_add(seen, (char *)cost->function->func);
        if (is_new && g_hash_table_size(seen) <= MOST_SHOWN_NAMES) {
            g_string_append_printf(names, "%s%s", i ? ", " : "", cost->function->func);
        }
    }
    if (g_hash_table_size(seen) > MOST_SHOWN_NAMES) {
        g_string_append_printf(names, " and %u more", g_hash_table_size(seen) - MOST_SHOWN_NAMES);
    }
    g_autofree char *functions = figure_counted(group->len, "function", "functions");
    g_autofree char *calls = figure_counted(ncalls, "call", "calls");
    message("%s (%s, %s): %s", heading, functions, calls, names->str);
}

static int compare_self_shares(const void *left, const void *right) {
    const struct hook_cost *const *one = left, *const *other = right;
    return COMPARE((*other)->self_share, (*one)->self_share);
}

static guint print_fate(const GArray *costs, const enum fate *fates, enum fate fate,
                        const char *heading) {
    g_autoptr(GPtrArray) group = g_ptr_array_new();
    for (guint i = 0; i < costs->len; i++) {
        if (fates[i] == fate) g_ptr_array_add(group, (void *)hook_cost_at(costs, i));
    }
    // A row that is lost matters by its time, and a hook that stays by its calls.
    if (fate == FATE_TAKEN_BESIDES) g_ptr_array_sort(group, compare_self_shares);
    print_group(heading, group);
    return group->len;
}

static void print_pins(const GArray *costs) {
    g_autoptr(GPtrArray) for_work = g_ptr_array_new();
    g_autoptr(GPtrArray) asked = g_ptr_array_new();
    g_autoptr(GPtrArray) unknown = g_ptr_array_new();
    for (guint i = 0; i < costs->len; i++) {
        const struct hook_cost *cost = hook_cost_at(costs, i);
        if (cost->pin == PIN_WORK_OF_SHORT) g_ptr_array_add(for_work, (void *)cost);
        if (cost->pin == PIN_ASKED) g_ptr_array_add(asked, (void *)cost);
        if (cost->hides_work) g_ptr_array_add(unknown, (void *)cost);
    }
    g_ptr_array_sort(for_work, compare_self_shares);
    print_group("kept for a large share of the work, though hot and short", for_work);
    print_group("kept by --keep", asked);
    print_group("throttled, so the share of the work is unknown; --keep saves a row", unknown);
}

static void print_saving(const GArray *costs, const enum fate *fates) {
    uint64_t all_calls = 0, remaining_calls = 0, hot = 0, standard = 0;
    for (guint i = 0; i < costs->len; i++) {
        const struct hook_cost *cost = hook_cost_at(costs, i);
        all_calls += cost->ncalls;
        if (fates[i] == FATE_EXCLUDED) {
            hot += cost->advice == ADVICE_HOT_AND_SHORT;
            standard += cost->advice == ADVICE_STANDARD_LIBRARY;
        } else if (fates[i] != FATE_TAKEN_BESIDES) {
            remaining_calls += cost->ncalls;
        }
    }
    if (hot + standard == 0) {
        message("these flags for gcc leave nothing out");
        return;
    }
    g_autofree char *functions = figure_counted(hot, "hot short function", "hot short functions");
    g_autofree char *library = figure_count(standard);
    g_autofree char *remaining = figure_count(remaining_calls);
    g_autofree char *calls = figure_counted(all_calls, "call", "calls");
    message("these flags for gcc leave out %s and %s of the standard library; %s of %s remain",
            functions, library, remaining, calls);
}

// Returns the flags to add.
static char *tune_for_gcc(const GArray *costs) {
    g_autoptr(Exclusions) exclusions = exclusions_choose(costs);
    const enum fate *fates = exclusions->fates;
    print_saving(costs, fates);
    print_pins(costs);
    print_fate(costs, fates, FATE_TAKEN_BESIDES, "gcc matches substrings, so it also takes");
    guint hooked =
        print_fate(costs, fates, FATE_SPARED,
                   "still hooked, as the name also matches a kept one, main or a costly function");
    hooked += print_fate(costs, fates, FATE_UNNAMEABLE,
                         "still hooked, as the name cannot be given safely");
    hooked += print_fate(costs, fates, FATE_NO_ROOM, "still hooked, as the list is full");
    if (hooked > 0) message("for those, use `callprof run --throttle`, or " ATTRIBUTE);
    // Functions that an earlier round left out have left no trace in this profile.
    message("if the profiled build already had exclusions, keep them too: gcc joins the lists");
    return exclusions_flags(exclusions);
}

static void advise_without_exclusions(const GArray *costs) {
    g_autoptr(GPtrArray) group = g_ptr_array_new();
    for (guint i = 0; i < costs->len; i++) {
        const struct hook_cost *cost = hook_cost_at(costs, i);
        if (cost->advice == ADVICE_HOT_AND_SHORT) g_ptr_array_add(group, (void *)cost);
    }
    message("these flags skip inlined calls, but cannot leave out functions by name or by file");
    print_group("hot and short", group);
    message("to drop more hooks, use `callprof run --throttle`, or " ATTRIBUTE);
}

static void warn_of_weak_evidence(const struct profile *profile) {
    const struct run *run = &profile->run;
    message_warnings(profile);
    if (run->only) message("warning: this profile holds only the functions named by --only");
    bool is_sampled = clock_named(run->clock)->is_sampled || run_is_fast(run);
    if (is_sampled && run->samples < FEWEST_TRUSTED_SAMPLES) {
        message("warning: with so few samples, long functions may pass for short ones");
    }
}

// A FUNC that did not run is added with no calls, so that the lists can spare the name as typed.
static void add_if_absent(struct profile *profile, const char *func) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (uint32_t id = 1; id < profile->functions->len; id++) {
        const struct function *function = profile_function(profile, id);
        if (func_matches(func, function->func, function->signature)) return;
        g_ptr_array_add(names, (char *)function->func);
    }
    g_autofree char *near = near_names(func, (const char *const *)names->pdata, names->len);
    message("warning: --keep '%s' is not in the profile, so only that very name is spared%s%s%s",
            func, near ? "; did you mean " : "", near ? near : "", near ? "?" : "");
    profile_add_function(profile, &(struct function){.func = func, .signature = func});
}

// Functions without hooks cost nothing, and their time is the work of their callers. False if
// there are no others.
static bool keep_hooked_functions(struct profile *profile) {
    g_autoptr(Table) table = table_new(profile, (struct scope){.kind = SCOPE_ALL});
    profile_zero_unmeasured_times(profile);
    profile_hide_uncounted(profile);
    profile_zero_uncounted(profile);
    return is_measured(table->ncalls);
}

// The flags that the profile at `paths` adds, or NULL if it cannot be read.
static char *tune(const char *const *paths, GStrv kept, bool can_exclude, GError **error) {
    g_autoptr(Profile) profile =
        inputs_load_and_finish(paths, (struct input_options){0}, false, error);
    if (!profile) return NULL;
    if (!keep_hooked_functions(profile)) {
        message("this profile counted no calls, so there is nothing to leave out yet");
        return g_strdup("");
    }
    warn_of_weak_evidence(profile);
    for (GStrv func = kept; func && *func; func++) {
        g_autofree char *typed = *func;
        *func = text_make_valid(typed);
        add_if_absent(profile, *func);
    }
    g_autoptr(GArray) costs = hook_costs_new(profile, (const char *const *)kept);
    if (can_exclude) return tune_for_gcc(costs);
    advise_without_exclusions(costs);
    return g_strdup("");
}

// The flags that add the hooks, or NULL. Clears `after_inlining` if the compiler cannot do that.
static char *choose_hooks(const char *compiler, enum compiler_family family,
                          gboolean *after_inlining, GError **error) {
    if (family != COMPILER_GCC || !*after_inlining) return g_strdup(compiler_flags(family));
    g_autofree char *flags = gcc_flags_after_inlining(error);
    if (!flags || compiler_accepts(compiler, flags)) return g_steal_pointer(&flags);
    message(
        "%s cannot add hooks after inlining, which takes gcc 9 or later for x86-64, or clang; "
        "these flags hook inlined functions too",
        compiler);
    *after_inlining = FALSE;
    return g_strdup(compiler_flags(family));
}

int command_flags(int argc, char **argv) {
    g_autofree char *compiler = NULL;
    g_auto(GStrv) kept = NULL;
    gboolean after_inlining = FALSE;
    const GOptionEntry entries[] = {
        {"after-inlining", 0, 0, G_OPTION_ARG_NONE, &after_inlining,
         "Hook only the functions that the compiler emits", NULL},
        {"compiler", 0, 0, G_OPTION_ARG_STRING, &compiler, "The compiler (default: $CC, then cc)",
         "CC"},
        {"keep", 0, 0, G_OPTION_ARG_STRING_ARRAY, &kept, "Never leave FUNC out; can be repeated",
         "FUNC"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(GStrv) paths = options_parse(&usage, entries, argc, argv);
    if (kept && g_strv_contains((const char *const *)kept, "")) {
        return usage_error(&usage, "--keep needs a function's name");
    }
    if (kept && !paths[0]) return usage_error(&usage, "--keep needs a profile to tune with");
    g_autoptr(GError) error = NULL;
    enum compiler_family family = COMPILER_GCC;
    const char *command = compiler ? compiler : compiler_default();
    if (!compiler_identify(command, &family, &error)) return message_unusable(error);
    g_autofree char *hooks = choose_hooks(command, family, &after_inlining, &error);
    if (!hooks) return message_unusable(error);
    bool can_exclude = family == COMPILER_GCC && !after_inlining;
    g_autofree char *tuning =
        paths[0] ? tune((const char *const *)paths, kept, can_exclude, &error) : g_strdup("");
    if (!tuning) return message_unusable(error);
    if (*tuning && !compiler) message("clang rejects these flags; for it, add --compiler clang");
    printf("%s%s\n", hooks, tuning);
    return STATUS_OK;
}
