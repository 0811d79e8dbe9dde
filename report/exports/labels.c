// Chooses the names that functions, threads and processes have in exports.
#include "report/exports/labels.h"

#include <string.h>

#include "report/base/csv_writer.h"
#include "report/formats/summary.h"

// In bytes. A template's signature runs to thousands, and stacks repeat each name many times.
enum { LONGEST_NAME = 400, LONGEST_SIGNATURE = 120 };

// The ways to name a function, from the plainest.
enum detail { BY_FUNC, BY_SIGNATURE, BY_SOURCE, BY_ID };

static bool is_visible(gunichar character) {
    return g_unichar_isprint(character) && (character == ' ' || !g_unichar_isspace(character));
}

char *label_printable(const char *text) {
    GString *line = g_string_sized_new(strlen(text));
    for (const char *at = text, *next = NULL; *at; at = next) {
        next = g_utf8_next_char(at);
        bool outer_space = *at == ' ' && (at == text || !*next);
        if (is_visible(g_utf8_get_char(at)) && !outer_space) {
            g_string_append_len(line, at, next - at);
            continue;
        }
        for (; at < next; at++) g_string_append_printf(line, "\\x%02x", (unsigned char)*at);
    }
    return g_string_free(line, FALSE);
}

static char *shortened(const char *name) {
    size_t length = utf8_prefix_length(name, LONGEST_NAME);
    return g_strdup_printf("%.*s%s", (int)length, name, name[length] ? "..." : "");
}

static char *describe(const struct function *function, uint32_t id, enum detail detail) {
    if (detail == BY_SIGNATURE && strlen(function->signature) <= LONGEST_SIGNATURE) {
        return g_strdup(function->signature);
    }
    g_autofree char *name = shortened(function->func);
    if (detail == BY_ID) return g_strdup_printf("%s [#%u]", name, id);
    if (detail != BY_SOURCE) return g_steal_pointer(&name);
    g_autofree char *source = summary_source(function);
    return g_strdup_printf("%s [%s]", name, source);
}

static char *propose(const struct profile *profile, uint32_t id, enum detail detail,
                     label_adapter *adapt) {
    g_autofree char *raw = describe(profile_function(profile, id), id, detail);
    g_autofree char *printable = label_printable(raw);
    GString *label = g_string_new(printable);
    if (adapt) adapt(label);
    return g_string_free(label, FALSE);
}

// Settles each function without a label whose proposal at this detail is shared with no other.
static void settle(GPtrArray *labels, GHashTable *taken, const struct profile *profile,
                   enum detail detail, label_adapter *adapt) {
    // From a proposal to the id that made it, or to NO_FUNCTION when several did.
    g_autoptr(GHashTable) owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t id = 1; id < labels->len; id++) {
        if (labels->pdata[id]) continue;
        char *label = propose(profile, id, detail, adapt);
        bool shared =
            !*label || g_hash_table_contains(owners, label) || g_hash_table_contains(taken, label);
        g_hash_table_insert(owners, label, GUINT_TO_POINTER(shared ? NO_FUNCTION : id));
    }
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, owners);
    for (void *label = NULL, *owner = NULL; g_hash_table_iter_next(&iterator, &label, &owner);) {
        if (GPOINTER_TO_UINT(owner) == NO_FUNCTION) continue;
        g_hash_table_iter_steal(&iterator);
        labels->pdata[GPOINTER_TO_UINT(owner)] = label;
        g_hash_table_add(taken, label);
    }
}

// Ids differ, but another function's own name may look like a label with an id in it.
static char *label_by_id(GHashTable *taken, const struct profile *profile, uint32_t id,
                         label_adapter *adapt) {
    g_autofree char *proposal = propose(profile, id, BY_ID, adapt);
    GString *label = g_string_new(proposal);
    while (g_hash_table_contains(taken, label->str)) g_string_append_c(label, '\'');
    return g_string_free(label, FALSE);
}

GPtrArray *labels_new(const struct profile *profile, const char *no_function,
                      label_adapter *adapt) {
    GPtrArray *labels = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(labels, (int)profile->functions->len);
    labels->pdata[NO_FUNCTION] = g_strdup(no_function);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(taken, ROOT_LABEL);
    g_hash_table_add(taken, OTHER_CALLS_LABEL);
    for (enum detail detail = BY_FUNC; detail < BY_ID; detail++) {
        settle(labels, taken, profile, detail, adapt);
    }
    for (uint32_t id = 1; id < labels->len; id++) {
        if (!labels->pdata[id]) labels->pdata[id] = label_by_id(taken, profile, id, adapt);
    }
    return labels;
}

char *label_thread(const struct profile *profile, uint32_t index) {
    const struct thread *thread = profile_thread(profile, index);
    g_autofree char *name = label_printable(thread->name);
    return g_strdup_printf("%s (pid %d, tid %d)", name,
                           profile_process(profile, thread->process)->pid, thread->tid);
}

char *label_process(const struct profile *profile, uint32_t index) {
    const struct process *process = profile_process(profile, index);
    g_autofree char *command = shortened(process->command);
    g_autofree char *raw =
        g_strdup_printf("%s (pid %d on %s)", command, process->pid, process->host);
    return label_printable(raw);
}
