// DWARF does not link a region to its host, so that is the last function to begin above it.
#include "symbolizer/outlined.h"

#include <dwarf.h>
#include <glib.h>

#include "symbolizer/scopes.h"

struct search {
    outlined_file_of *file_of;
    void *context;
    const char *file;
    int region_line, host_line;
    Dwarf_Die *host;
};

bool outlined_is_anonymous(const char *name) {
    return g_str_has_prefix(name, ".omp");
}

// Lambdas and the members of local classes can lie between a host's start and its region.
static bool can_be_host(Dwarf_Die *function) {
    const char *name = dwarf_diename(function);
    const char *linkage = scopes_linkage_name(function);
    return name && !strstr(name, ".omp") && !dwarf_hasattr(function, DW_AT_declaration) &&
           !(linkage && g_str_has_prefix(linkage, "_ZZ"));
}

// Files are compared by path, since clang can list one file under two numbers.
static int consider(Dwarf_Die *function, void *context) {
    struct search *search = context;
    int line = 0;
    if (dwarf_decl_line(function, &line) == 0 && line <= search->region_line &&
        line > search->host_line && can_be_host(function) &&
        g_strcmp0(search->file_of(search->context, function), search->file) == 0) {
        search->host_line = line;
        *search->host = *function;
    }
    return DWARF_CB_OK;
}

bool outlined_find_host(Dwarf_Die *region, outlined_file_of *file_of, void *context,
                        Dwarf_Die *host) {
    struct search search = {file_of, context, file_of(context, region), .host = host};
    Dwarf_Die unit;
    if (!search.file || dwarf_decl_line(region, &search.region_line) != 0 ||
        !dwarf_diecu(region, &unit, NULL, NULL)) {
        return false;
    }
    dwarf_getfuncs(&unit, consider, &search, 0);
    return search.host_line > 0;
}
