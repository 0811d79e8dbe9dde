// DWARF does not link a region to its host, so that is the last function to begin above it.
#include "symbolizer/outlined.h"

#include <dwarf.h>
#include <glib.h>

#include "symbolizer/scopes.h"

struct place {
    Dwarf_CU *unit;  // whose list of files `file` counts
    Dwarf_Word file;
    int line;
};

struct search {
    struct place region;
    int host_line;
    Dwarf_Die *host;
};

bool outlined_is_anonymous(const char *name) {
    return g_str_has_prefix(name, ".omp");
}

static bool find_place(Dwarf_Die *function, struct place *place) {
    Dwarf_Attribute file;
    if (dwarf_formudata(dwarf_attr_integrate(function, DW_AT_decl_file, &file), &place->file) != 0)
        return false;
    place->unit = file.cu;
    return dwarf_decl_line(function, &place->line) == 0;
}

// Lambdas and the members of local classes can lie between a host's start and its region.
static bool can_be_host(Dwarf_Die *function) {
    const char *name = dwarf_diename(function);
    const char *linkage = scopes_linkage_name(function);
    return name && !strstr(name, ".omp") && !dwarf_hasattr(function, DW_AT_declaration) &&
           !(linkage && g_str_has_prefix(linkage, "_ZZ"));
}

static int consider(Dwarf_Die *function, void *context) {
    struct search *search = context;
    struct place place;
    if (find_place(function, &place) && place.unit == search->region.unit &&
        place.file == search->region.file && place.line <= search->region.line &&
        place.line > search->host_line && can_be_host(function)) {
        search->host_line = place.line;
        *search->host = *function;
    }
    return DWARF_CB_OK;
}

bool outlined_find_host(Dwarf_Die *region, Dwarf_Die *host) {
    struct search search = {.host = host};
    Dwarf_Die unit;
    if (!find_place(region, &search.region) || !dwarf_diecu(region, &unit, NULL, NULL))
        return false;
    dwarf_getfuncs(&unit, consider, &search, 0);
    return search.host_line > 0;
}
