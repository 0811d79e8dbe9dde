// Follows the search order of ld.so(8): RPATH, LD_LIBRARY_PATH, RUNPATH, the cache, the defaults.
#include "report/binary/dependencies.h"

#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "report/binary/loader_cache.h"

static const char *const system_folders[] = {"/lib64", "/usr/lib64", "/lib", "/usr/lib", NULL};

struct search {
    const struct dependency *root;
    GHashTable *cache;
    char *loader_folder;  // where the system keeps this architecture's libraries
};

// The kernel resolves a program's links, but the loader takes a library's path as it found it.
static char *origin_of(const struct dependency *owner) {
    bool is_program = owner->file->kind == BINARY_PROGRAM;
    return g_path_get_dirname(is_program ? owner->file->real_path : owner->file->path);
}

// The length of `$NAME` or `${NAME}` at the start of `text`; 0 when it is not there.
static size_t token_length(const char *text, const char *name) {
    if (*text != '$') return 0;
    bool braced = text[1] == '{';
    if (!g_str_has_prefix(text + 1 + braced, name)) return 0;
    const char *end = text + 1 + braced + strlen(name);
    if (braced) return *end == '}' ? end + 1 - text : 0;
    return g_ascii_isalnum(*end) || *end == '_' ? 0 : end - text;
}

static char *expand_tokens(const struct search *search, const struct dependency *owner,
                           const char *text) {
    g_autofree char *origin = origin_of(owner);
    const char *folder = search->loader_folder;
    const char *platform = (const char *)getauxval(AT_PLATFORM);
    const char *const tokens[][2] = {
        {"ORIGIN", origin},
        {"LIB", folder + strlen(g_str_has_prefix(folder, "/usr/") ? "/usr/" : "/")},
        {"PLATFORM", platform ? platform : ""},
    };
    GString *expanded = g_string_new(NULL);
    while (*text) {
        size_t length = 0;
        for (size_t i = 0; length == 0 && i < G_N_ELEMENTS(tokens); i++) {
            length = token_length(text, tokens[i][0]);
            if (length > 0) g_string_append(expanded, tokens[i][1]);
        }
        if (length == 0) g_string_append_c(expanded, *text++);
        text += length;
    }
    return g_string_free(expanded, FALSE);
}

// An empty element of the list is the current folder.
static void add_folders(GPtrArray *paths, const struct search *search,
                        const struct dependency *owner, const char *list, const char *name) {
    g_auto(GStrv) folders = g_strsplit(list ? list : "", ":", -1);
    for (char **folder = folders; *folder; folder++) {
        g_autofree char *expanded = expand_tokens(search, owner, **folder ? *folder : ".");
        g_ptr_array_add(paths, g_build_filename(expanded, name, NULL));
    }
}

static bool is_in_system_folder(const char *path) {
    for (const char *const *folder = system_folders; *folder; folder++) {
        if (g_str_has_prefix(path, *folder) && path[strlen(*folder)] == '/') return true;
    }
    return false;
}

static void add_system_paths(GPtrArray *paths, const struct search *search,
                             const struct dependency *wanted) {
    bool skips = wanted->needed_by->file->skips_system_folders;
    const GPtrArray *cached = g_hash_table_lookup(search->cache, wanted->name);
    for (guint i = 0; cached && i < cached->len; i++) {
        const char *path = cached->pdata[i];
        if (!skips || !is_in_system_folder(path)) g_ptr_array_add(paths, g_strdup(path));
    }
    if (skips) return;
    g_ptr_array_add(paths, g_build_filename(search->loader_folder, wanted->name, NULL));
    for (const char *const *folder = system_folders; *folder; folder++) {
        g_ptr_array_add(paths, g_build_filename(*folder, wanted->name, NULL));
    }
}

static GPtrArray *list_paths(const struct search *search, const struct dependency *wanted) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    const struct dependency *parent = wanted->needed_by;
    if (strchr(wanted->name, '/')) {
        g_ptr_array_add(paths, expand_tokens(search, parent, wanted->name));
        return paths;
    }
    // An RPATH is inherited, and a RUNPATH is not; a file that has both has only the RUNPATH.
    for (const struct dependency *owner = parent; owner && !parent->file->runpath;
         owner = owner->needed_by) {
        if (owner->file->runpath) continue;
        add_folders(paths, search, owner, owner->file->rpath, wanted->name);
    }
    g_autofree char *library_path = g_strdup(g_getenv("LD_LIBRARY_PATH"));
    if (library_path && !search->root->file->is_privileged) {
        add_folders(paths, search, search->root, g_strdelimit(library_path, ";", ':'),
                    wanted->name);
    }
    add_folders(paths, search, parent, parent->file->runpath, wanted->name);
    add_system_paths(paths, search, wanted);
    return paths;
}

static void set_obstacle(struct dependency *wanted, char *sentence) {
    g_free(wanted->obstacle);
    wanted->obstacle = sentence;
}

// The loader passes over another architecture's file, but gives up at one that is not a library.
static void locate(const struct search *search, struct dependency *wanted) {
    g_autoptr(GPtrArray) paths = list_paths(search, wanted);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (access(path, R_OK) != 0) continue;
        g_autoptr(GError) error = NULL;
        g_autoptr(Inspection) file = inspect_binary(path, &error);
        if (file && !architecture_equal(file->architecture, search->root->file->architecture)) {
            g_autofree char *name = architecture_name(file->architecture);
            set_obstacle(wanted, g_strdup_printf("%s is built for %s", path, name));
            continue;
        }
        if (!file) {
            set_obstacle(wanted, g_strdup(error->message));
        } else if (file->kind != BINARY_LIBRARY) {
            set_obstacle(wanted, g_strdup_printf("%s is not a shared library", path));
        } else {
            set_obstacle(wanted, NULL);
            wanted->file = g_steal_pointer(&file);
        }
        return;
    }
}

static void dependency_free(void *pointer) {
    struct dependency *dependency = pointer;
    g_free(dependency->name);
    inspection_free(dependency->file);
    g_free(dependency->obstacle);
    g_free(dependency);
}

// `known` holds the names, sonames and real paths of what is loaded, so each file is loaded once.
static void load(GPtrArray *loaded, GHashTable *known, struct dependency *dependency) {
    const struct inspection *file = dependency->file;
    if (file && !g_hash_table_add(known, g_strconcat("file ", file->real_path, NULL))) {
        dependency_free(dependency);
        return;
    }
    if (file && file->soname) g_hash_table_add(known, g_strdup(file->soname));
    g_ptr_array_add(loaded, dependency);
}

static char *find_loader_folder(const char *loader) {
    g_autofree char *real_path = loader ? realpath(loader, NULL) : NULL;
    return real_path ? g_path_get_dirname(real_path) : g_strdup("/lib");
}

GPtrArray *dependencies_find(struct inspection *binary, const char *loader) {
    struct dependency *root = g_new(struct dependency, 1);
    *root = (struct dependency){.name = g_strdup(binary->path), .file = binary};
    g_autoptr(GHashTable) cache = loader_cache_read(LOADER_CACHE_PATH);
    g_autofree char *folder =
        find_loader_folder(binary->interpreter ? binary->interpreter : loader);
    const struct search search = {root, cache, folder};
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GPtrArray *loaded = g_ptr_array_new_with_free_func(dependency_free);
    load(loaded, known, root);
    for (guint i = 0; i < loaded->len; i++) {
        const struct dependency *parent = loaded->pdata[i];
        for (guint j = 0; parent->file && j < parent->file->needed->len; j++) {
            const char *name = parent->file->needed->pdata[j];
            if (!g_hash_table_add(known, g_strdup(name))) continue;
            struct dependency *wanted = g_new(struct dependency, 1);
            *wanted = (struct dependency){.name = g_strdup(name), .needed_by = parent};
            locate(&search, wanted);
            load(loaded, known, wanted);
        }
    }
    return loaded;
}

bool dependency_is_system(const struct dependency *dependency) {
    return dependency->needed_by && dependency->file &&
           is_in_system_folder(dependency->file->real_path);
}
