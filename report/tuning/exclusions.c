// Chooses the entries of gcc's exclusion lists, weighing what each saves against what else it
// takes.
#include "report/tuning/exclusions.h"

#include <string.h>

#include "report/tuning/gcc_names.h"

// Shares of the true time.
static const double notable_self_share = 0.01;  // a function with this much is missed
static const double notable_total_share = 0.1;  // so is a stage that holds this much
static const double needed_saving = 0.05;       // what may justify losing either
static const double least_saving_per_loss = 0.25;
static const double least_file_saving = 0.01;  // a whole file goes only for this much

// Whatever it saves, an entry that takes more notable functions leaves a profile of little use.
enum { MOST_NOTABLE_LOSSES = 2 };

// One of gcc's two lists while it is being filled.
struct list {
    GPtrArray *entries;
    GPtrArray *texts;  // for each hook cost, what gcc matches the entries against
    char *(*pattern_for)(const struct function *function);
    double least_saving;
};

struct choice {
    const GArray *costs;
    enum fate *fates;
    size_t bytes;
};

static bool is_pending(enum fate fate) {
    return fate == FATE_UNNAMEABLE || fate == FATE_SPARED || fate == FATE_NO_ROOM;
}

static bool any_entry_matches(const GPtrArray *entries, const char *text) {
    for (guint i = 0; i < entries->len; i++) {
        if (strstr(text, entries->pdata[i])) return true;
    }
    return false;
}

// Adds `pattern` in place of the entries that it covers, and marks what it takes besides.
static void add_entry(struct choice *choice, struct list *list, const char *pattern) {
    for (guint i = list->entries->len; i-- > 0;) {
        if (!strstr(list->entries->pdata[i], pattern)) continue;
        choice->bytes -= strlen(list->entries->pdata[i]) + 1;
        g_ptr_array_remove_index_fast(list->entries, i);
    }
    g_ptr_array_add(list->entries, g_strdup(pattern));
    choice->bytes += strlen(pattern) + 1;
    for (guint i = 0; i < list->texts->len; i++) {
        if (!strstr(list->texts->pdata[i], pattern)) continue;
        // Others wait for their own turn: a match in a template argument is not one to rely on.
        bool is_wanted = hook_cost_at(choice->costs, i)->advice == ADVICE_KEEP;
        if (is_wanted) choice->fates[i] = FATE_TAKEN_BESIDES;
    }
}

static bool takes_pinned(const struct choice *choice, const struct list *list,
                         const char *pattern) {
    for (guint i = 0; i < list->texts->len; i++) {
        if (hook_cost_at(choice->costs, i)->pin == PIN_NONE) continue;
        if (strstr(list->texts->pdata[i], pattern)) return true;
    }
    return false;
}

static bool is_worthwhile(const struct choice *choice, const struct list *list,
                          const char *pattern) {
    double saving = 0, loss = 0;
    int notable_losses = 0;
    for (guint i = 0; i < list->texts->len; i++) {
        enum fate fate = choice->fates[i];
        if (fate != FATE_KEPT && !is_pending(fate)) continue;
        const struct hook_cost *cost = hook_cost_at(choice->costs, i);
        const char *text = list->texts->pdata[i];
        // A file that is not known could be any.
        if (cost->pin == PIN_ASKED && !*text) return false;
        if (!strstr(text, pattern)) continue;
        if (hook_cost_is_main(cost) || cost->pin != PIN_NONE) return false;
        if (fate != FATE_KEPT) {
            saving += cost->hook_share;
            continue;
        }
        bool is_stage = cost->total_share >= notable_total_share;
        double share = MAX(cost->self_share, is_stage ? notable_self_share : 0);
        if (share >= notable_self_share && ++notable_losses > MOST_NOTABLE_LOSSES) return false;
        loss += share;
    }
    if (saving < list->least_saving) return false;
    return loss < notable_self_share ||
           (saving >= needed_saving && saving >= loss * least_saving_per_loss);
}

static enum fate try_pattern(struct choice *choice, struct list *list, const char *pattern) {
    if (any_entry_matches(list->entries, pattern)) return FATE_EXCLUDED;
    if (choice->bytes + strlen(pattern) >= EXCLUSIONS_MOST_BYTES) return FATE_NO_ROOM;
    if (!is_worthwhile(choice, list, pattern)) return FATE_SPARED;
    add_entry(choice, list, pattern);
    return FATE_EXCLUDED;
}

// The most called functions come first, so they are the ones that find room.
static void fill(struct choice *choice, struct list *list, bool is_last_resort) {
    g_autoptr(GHashTable) refused = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < choice->costs->len; i++) {
        if (!is_pending(choice->fates[i])) continue;
        g_autofree char *pattern = list->pattern_for(hook_cost_at(choice->costs, i)->function);
        if (!pattern) continue;
        enum fate fate = g_hash_table_contains(refused, pattern)
                             ? FATE_SPARED
                             : try_pattern(choice, list, pattern);
        if (fate == FATE_SPARED) g_hash_table_add(refused, g_steal_pointer(&pattern));
        // When its file cannot go either, the reason to report is the one about its name.
        if (fate == FATE_EXCLUDED || !is_last_resort) choice->fates[i] = fate;
    }
}

// An entry that came later may take a function whose own entry was refused, or that has none.
static void note_late_matches(struct choice *choice, const struct list *list) {
    for (guint i = 0; i < choice->costs->len; i++) {
        if (choice->fates[i] != FATE_SPARED && choice->fates[i] != FATE_UNNAMEABLE) continue;
        if (any_entry_matches(list->entries, list->texts->pdata[i]))
            choice->fates[i] = FATE_EXCLUDED;
    }
}

// The entry for a function of the standard library: its folder, or else its header alone. NULL if
// either would take a pinned function.
static char *standard_entry(const struct choice *choice, const struct list *files,
                            const struct function *function) {
    g_autofree char *folder = gcc_standard_folder(function);
    if (any_entry_matches(files->entries, folder) || !takes_pinned(choice, files, folder)) {
        return g_steal_pointer(&folder);
    }
    const char *header = strstr(function->file, folder);
    bool is_safe =
        header && !header[strspn(header, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.+-/")];
    return is_safe && !takes_pinned(choice, files, header) ? g_strdup(header) : NULL;
}

static void add_standard_folders(struct choice *choice, struct list *files) {
    for (guint i = 0; i < choice->costs->len; i++) {
        const struct hook_cost *cost = hook_cost_at(choice->costs, i);
        if (cost->advice != ADVICE_STANDARD_LIBRARY) continue;
        g_autofree char *entry = standard_entry(choice, files, cost->function);
        if (!entry) continue;
        if (!any_entry_matches(files->entries, entry)) add_entry(choice, files, entry);
        choice->fates[i] = FATE_EXCLUDED;
    }
}

static int compare_entries(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

struct exclusions *exclusions_choose(const GArray *costs) {
    struct choice choice = {.costs = costs, .fates = g_new0(enum fate, costs->len)};
    g_autoptr(GPtrArray) gcc_names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (guint i = 0; i < costs->len; i++) {
        const struct hook_cost *cost = hook_cost_at(costs, i);
        choice.fates[i] = cost->advice == ADVICE_KEEP ? FATE_KEPT : FATE_UNNAMEABLE;
        g_ptr_array_add(gcc_names, gcc_name(cost->function));
        g_ptr_array_add(paths, (char *)cost->function->file);
    }
    struct list names = {g_ptr_array_new_with_free_func(g_free), gcc_names, gcc_name_pattern, 0};
    struct list files = {g_ptr_array_new_with_free_func(g_free), paths, gcc_file_pattern,
                         least_file_saving};
    add_standard_folders(&choice, &files);
    fill(&choice, &names, false);
    note_late_matches(&choice, &names);
    fill(&choice, &files, true);
    note_late_matches(&choice, &files);
    g_ptr_array_sort(names.entries, compare_entries);
    g_ptr_array_sort(files.entries, compare_entries);

    struct exclusions *exclusions = g_new(struct exclusions, 1);
    *exclusions = (struct exclusions){names.entries, files.entries, choice.fates};
    return exclusions;
}

void exclusions_free(struct exclusions *exclusions) {
    g_ptr_array_unref(exclusions->names);
    g_ptr_array_unref(exclusions->files);
    g_free(exclusions->fates);
    g_free(exclusions);
}

static void append_list(GString *flags, const char *kind, const GPtrArray *entries) {
    if (entries->len == 0) return;
    g_string_append_printf(flags, " -finstrument-functions-exclude-%s-list", kind);
    for (guint i = 0; i < entries->len; i++) {
        g_string_append_printf(flags, "%c%s", i ? ',' : '=', (const char *)entries->pdata[i]);
    }
}

char *exclusions_flags(const struct exclusions *exclusions) {
    GString *flags = g_string_new(NULL);
    append_list(flags, "file", exclusions->files);
    append_list(flags, "function", exclusions->names);
    return g_string_free(flags, false);
}
