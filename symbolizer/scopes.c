// Joins the names of the namespaces, classes, modules and functions around a function.
#include "symbolizer/scopes.h"

#include <dwarf.h>
#include <glib.h>

struct scopes {
    GHashTable *units;  // the set of Dwarf_CU * that have been read
    GHashTable *hosts;  // an entry's addr to the Dwarf_Die * that encloses it
    GPtrArray *dies;    // owns those
};

struct scopes *scopes_new(void) {
    struct scopes scopes = {g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL),
                            g_ptr_array_new_with_free_func(g_free)};
    return g_memdup2(&scopes, sizeof scopes);
}

void scopes_free(struct scopes *scopes) {
    g_hash_table_unref(scopes->units);
    g_hash_table_unref(scopes->hosts);
    g_ptr_array_unref(scopes->dies);
    g_free(scopes);
}

static bool is_scope(int tag) {
    return tag == DW_TAG_subprogram || tag == DW_TAG_namespace || tag == DW_TAG_module ||
           tag == DW_TAG_class_type || tag == DW_TAG_structure_type || tag == DW_TAG_union_type;
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_NESTING
static void note_hosts(struct scopes *scopes, Dwarf_Die *parent, Dwarf_Die *host, int depth) {
    Dwarf_Die child;
    if (depth > MAX_NESTING || dwarf_child(parent, &child) != 0) return;
    do {
        int tag = dwarf_tag(&child);
        if (tag == DW_TAG_lexical_block) note_hosts(scopes, &child, host, depth + 1);
        if (!is_scope(tag)) continue;
        if (host) g_hash_table_insert(scopes->hosts, child.addr, host);
        Dwarf_Die *kept = g_memdup2(&child, sizeof child);
        g_ptr_array_add(scopes->dies, kept);
        note_hosts(scopes, &child, kept, depth + 1);
    } while (dwarf_siblingof(&child, &child) == 0);
}

// Code refers to a description of its function, and that to a declaration, which has the nesting.
static Dwarf_Die declaration_of(Dwarf_Die die) {
    for (int i = 0; i < MAX_NESTING; i++) {
        Dwarf_Attribute attribute;
        Dwarf_Die next;
        if (!dwarf_formref_die(dwarf_attr(&die, DW_AT_abstract_origin, &attribute), &next) &&
            !dwarf_formref_die(dwarf_attr(&die, DW_AT_specification, &attribute), &next)) {
            break;
        }
        die = next;
    }
    return die;
}

static Dwarf_Die *host_of(struct scopes *scopes, Dwarf_Die *die) {
    Dwarf_Die declaration = declaration_of(*die);
    Dwarf_Die unit;
    if (dwarf_diecu(&declaration, &unit, NULL, NULL) && g_hash_table_add(scopes->units, unit.cu)) {
        note_hosts(scopes, &unit, NULL, 0);
    }
    return g_hash_table_lookup(scopes->hosts, declaration.addr);
}

// DWARF neither names nor numbers a lambda's class.
static const char *scope_name(Dwarf_Die *scope, const char *inner) {
    const char *name = dwarf_diename(scope);
    if (name) return name;
    if (dwarf_tag(scope) == DW_TAG_namespace) return "(anonymous namespace)";
    return g_str_has_prefix(inner, "operator()") ? "{lambda}" : "{unnamed type}";
}

char *scopes_qualified_name(struct scopes *scopes, Dwarf_Die *function) {
    const char *own_name = dwarf_diename(function);
    if (!own_name || !*own_name) return NULL;
    GString *name = g_string_new(own_name);
    Dwarf_Die *scope = function;
    for (int i = 0; i < MAX_NESTING && (scope = host_of(scopes, scope)); i++) {
        const char *outer = scope_name(scope, name->str);
        g_string_prepend(g_string_prepend(name, "::"), outer);
    }
    return g_string_free(name, FALSE);
}

const char *scopes_linkage_name(Dwarf_Die *function) {
    Dwarf_Attribute attribute;
    const char *name =
        dwarf_formstring(dwarf_attr_integrate(function, DW_AT_linkage_name, &attribute));
    if (name) return name;
    return dwarf_formstring(dwarf_attr_integrate(function, DW_AT_MIPS_linkage_name, &attribute));
}

bool scopes_is_fortran(Dwarf_Die *function) {
    Dwarf_Die declaration = declaration_of(*function);
    Dwarf_Die unit;
    if (!dwarf_diecu(&declaration, &unit, NULL, NULL)) return false;
    int language = dwarf_srclang(&unit);
    return language == DW_LANG_Fortran77 || language == DW_LANG_Fortran90 ||
           language == DW_LANG_Fortran95 || language == DW_LANG_Fortran03 ||
           language == DW_LANG_Fortran08;
}
