// Searches the symbols of the files that running processes have mapped.
#include "report/live/loaded_funcs.h"

#include "report/base/error.h"
#include "report/model/match.h"
#include "report/record/procfs.h"
#include "symbolizer/valid_text.h"

struct search {
    const char *func;
    struct symbolizer *symbolizer;
    GHashTable *seen;  // of modules
    GPtrArray *names;  // for suggestions
    bool found;
};

static void visit(uint64_t offset, const char *func, const char *signature, void *context) {
    (void)offset;
    struct search *search = context;
    search->found |= func_matches(search->func, func, signature);
    g_ptr_array_add(search->names, (void *)func);
}

static void search_file(struct search *search, const char *path) {
    if (search->found || !g_file_test(path, G_FILE_TEST_IS_REGULAR)) return;
    struct symbolizer_module *module =
        symbolizer_open(search->symbolizer, &(struct module_identity){.path = path});
    if (g_hash_table_add(search->seen, module)) symbolizer_each_function(module, visit, search);
}

static void search_process(struct search *search, int32_t pid) {
    int32_t task = 0;
    g_autoptr(GArray) mappings = procfs_mappings(pid, &task);
    if (!mappings) return;
    g_autofree char *root = procfs_foreign_root(task);
    for (guint i = 0; i < mappings->len; i++) {
        const struct mapping *mapping = &g_array_index(mappings, struct mapping, i);
        if (mapping->shared || mapping->deleted || *mapping->path != '/') continue;
        g_autofree char *path = g_strconcat(root ? root : "", mapping->path, NULL);
        search_file(search, path);
    }
    // This leads to the program even after it was rebuilt.
    g_autofree char *program = g_strdup_printf("/proc/%d/exe", task);
    search_file(search, program);
}

bool loaded_funcs_check(int32_t pid, const char *func, struct symbolizer *symbolizer,
                        GError **error) {
    g_autofree char *valid = text_make_valid(func);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    struct search search = {.func = valid, .symbolizer = symbolizer, .seen = seen, .names = names};
    search_process(&search, pid);
    g_autoptr(GArray) descendants = procfs_descendants(pid);
    for (guint i = 0; i < descendants->len && !search.found; i++) {
        search_process(&search, g_array_index(descendants, int32_t, i));
    }
    if (search.found) return true;
    g_autofree char *near = near_names(valid, (const char *const *)names->pdata, names->len);
    if (near) {
        return fail(error, "process %d has no function named '%s'; did you mean %s?", pid, valid,
                    near);
    }
    return fail(error,
                "process %d has no function named '%s'; if it is yet to be loaded, save the window "
                "with --format profile -o DIR, and ask that",
                pid, valid);
}
