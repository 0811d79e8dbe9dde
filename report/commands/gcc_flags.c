// Finds the files that gcc needs for hooks after inlining, under a path that a flag can hold.
#include "report/commands/gcc_flags.h"

#include <errno.h>
#include <stdbool.h>
#include <unistd.h>

#include "report/base/error.h"

#define SPECS_FILE "callprof.specs"

static char *find_folder(GError **error) {
    static const char *const places[] = {"gcc-files", "../lib/callprof"};
    g_autofree char *self = g_file_read_link("/proc/self/exe", error);
    if (!self) return NULL;
    g_autofree char *own = g_path_get_dirname(self);
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *folder = g_canonicalize_filename(places[i], own);
        g_autofree char *specs = g_build_filename(folder, SPECS_FILE, NULL);
        if (g_file_test(specs, G_FILE_TEST_IS_REGULAR)) return g_steal_pointer(&folder);
    }
    fail(error, SPECS_FILE " is in neither %s/gcc-files nor %s/../lib/callprof", own, own);
    return NULL;
}

// No quoting serves both `cc $(callprof flags)`, which ignores quotes, and a Makefile.
static bool needs_no_quotes(const char *path) {
    return g_regex_match_simple("^[-+./_@0-9A-Za-z\\x80-\\xff]+$", path,
                                G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0);
}

static char *link_from_cache(const char *folder, GError **error) {
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, folder, -1);
    g_autofree char *cache = g_build_filename(g_get_user_cache_dir(), "callprof", NULL);
    g_autofree char *link = g_strdup_printf("%s/gcc-%.16s", cache, digest);
    if (!needs_no_quotes(link)) {
        fail(error,
             "a compiler flag cannot hold the spaces or punctuation in '%s' or '%s'; "
             "set XDG_CACHE_HOME to a folder without any",
             folder, cache);
        return NULL;
    }
    if (g_mkdir_with_parents(cache, 0777) != 0 || (symlink(folder, link) != 0 && errno != EEXIST)) {
        fail(error, "cannot make the link %s: %s; set XDG_CACHE_HOME to a folder of yours", link,
             g_strerror(errno));
        return NULL;
    }
    return g_steal_pointer(&link);
}

char *gcc_flags_after_inlining(GError **error) {
    g_autofree char *folder = find_folder(error);
    if (!folder) return NULL;
    g_autofree char *path =
        needs_no_quotes(folder) ? g_strdup(folder) : link_from_cache(folder, error);
    return path ? g_strdup_printf("-g -B%s/ -specs=%s/" SPECS_FILE, path, path) : NULL;
}
