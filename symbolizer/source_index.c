// Indexes DWARF units by address range, and their functions by first address.
//
// libdw's own look-ups will not do: they need .debug_aranges, which clang omits; they miss
// functions in namespaces, local classes and Fortran modules; and each call reads a whole unit.
#include "symbolizer/source_index.h"

#include <dwarf.h>

#include "symbolizer/inline_tree.h"
#include "symbolizer/outlined.h"
#include "symbolizer/scopes.h"
#include "symbolizer/short_name.h"
#include "symbolizer/sorted_offsets.h"

struct unit_range {
    uint64_t start, end;
    uint64_t reach;  // the highest end of this range and all before it, as ranges can overlap
    Dwarf_Die unit;  // with split DWARF, the skeleton
};

struct source_index {
    Dwarf *dwarf;
    char *folder;                  // of the file that holds the DWARF
    struct elf_file *shared_file;  // made by dwz
    Dwarf *shared_dwarf;
    GArray *ranges;             // of struct unit_range, sorted by start
    GHashTable *indexed_units;  // a set of Dwarf_CU *
    GHashTable *functions;      // first address to Dwarf_Die *
    GHashTable *inline_trees;   // one of those to its GArray *
    GHashTable *emitted;        // the addr of a function's origin to a first address
    GHashTable *paths;          // libdw's file name, by pointer, to the full path
    struct scopes *scopes;
};

static int compare_ranges(const void *left, const void *right) {
    const struct unit_range *a = left;
    const struct unit_range *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

static GArray *read_unit_ranges(Dwarf *dwarf) {
    GArray *ranges = g_array_new(FALSE, FALSE, sizeof(struct unit_range));
    struct unit_range range = {0};
    Dwarf_CU *unit = NULL;
    while (dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &range.unit, NULL) == 0) {
        Dwarf_Addr base = 0;
        ptrdiff_t next = 0;
        while ((next = dwarf_ranges(&range.unit, next, &base, &range.start, &range.end)) > 0) {
            // Linkers leave discarded code at address 0, where it would cover real code.
            if (range.start != 0) g_array_append_val(ranges, range);
        }
    }
    g_array_sort(ranges, compare_ranges);
    uint64_t reach = 0;
    for (guint i = 0; i < ranges->len; i++) {
        struct unit_range *each = &g_array_index(ranges, struct unit_range, i);
        each->reach = reach = MAX(reach, each->end);
    }
    return ranges;
}

struct source_index *source_index_new(const struct elf_file *file,
                                      const struct debug_search *search) {
    Dwarf *dwarf = elf_file_debug_info(file) ? elf_file_begin_dwarf(file) : NULL;
    if (!dwarf) return NULL;
    struct source_index *index = g_new0(struct source_index, 1);
    index->dwarf = dwarf;
    index->folder = g_path_get_dirname(file->path);
    index->shared_file = debug_files_find_shared(search, file, dwarf);
    if (index->shared_file) index->shared_dwarf = elf_file_begin_dwarf(index->shared_file);
    if (index->shared_dwarf) dwarf_setalt(dwarf, index->shared_dwarf);
    index->ranges = read_unit_ranges(dwarf);
    index->indexed_units = g_hash_table_new(NULL, NULL);
    index->functions = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    index->inline_trees = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    index->emitted = g_hash_table_new(NULL, NULL);
    index->scopes = scopes_new();
    index->paths = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    // Left to itself, libdw would open the shared file without checking its build-id.
    bool lacks_shared = !index->shared_dwarf && elf_file_section_named(file, ".gnu_debugaltlink");
    if (index->ranges->len > 0 && !lacks_shared) return index;
    source_index_free(index);
    return NULL;
}

void source_index_free(struct source_index *index) {
    if (!index) return;
    g_hash_table_unref(index->paths);
    scopes_free(index->scopes);
    g_hash_table_unref(index->emitted);
    g_hash_table_unref(index->inline_trees);
    g_hash_table_unref(index->functions);
    g_hash_table_unref(index->indexed_units);
    g_array_unref(index->ranges);
    dwarf_end(index->dwarf);
    dwarf_end(index->shared_dwarf);
    elf_file_close(index->shared_file);
    g_free(index->folder);
    g_free(index);
}

static const char *text_attribute(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

// Is given each piece of a function's code.
typedef void code_visitor(Dwarf_Die *function, uint64_t start, uint64_t end, void *context);

// NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_NESTING
static void visit_code(Dwarf_Die *parent, code_visitor *visit, void *context, int depth) {
    Dwarf_Die child;
    if (depth > MAX_NESTING || dwarf_child(parent, &child) != 0) return;
    do {
        int tag = dwarf_tag(&child);
        Dwarf_Addr base = 0, start = 0, end = 0;
        ptrdiff_t next = 0;
        while (tag == DW_TAG_subprogram &&
               (next = dwarf_ranges(&child, next, &base, &start, &end)) > 0) {
            visit(&child, start, end, context);
        }
        // Inlined calls make up most of an optimised unit, and define nothing.
        if (tag != DW_TAG_inlined_subroutine) visit_code(&child, visit, context, depth + 1);
    } while (dwarf_siblingof(&child, &child) == 0);
}

static void index_function(Dwarf_Die *function, uint64_t start, uint64_t end G_GNUC_UNUSED,
                           void *context) {
    struct source_index *index = context;
    // Linkers mark discarded code with an address at either end of the range.
    if (start > 1 && start < UINT64_MAX - 1 && dwarf_hasattr(function, DW_AT_abstract_origin)) {
        g_hash_table_insert(index->emitted, inline_tree_origin(function).addr,
                            GSIZE_TO_POINTER(start));
    }
    if (g_hash_table_contains(index->functions, GSIZE_TO_POINTER(start))) return;
    g_hash_table_insert(index->functions, GSIZE_TO_POINTER(start),
                        g_memdup2(function, sizeof *function));
}

static bool is_special_file(const char *folder, const char *name) {
    g_autofree char *path = g_canonicalize_filename(name, folder);
    return g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

// Finds the unit in a skeleton's .dwo file, unless libdw would block on opening that.
static bool find_split_unit(struct source_index *index, Dwarf_Die *skeleton, Dwarf_Die *split) {
    const char *name = text_attribute(skeleton, DW_AT_dwo_name);
    if (!name) name = text_attribute(skeleton, DW_AT_GNU_dwo_name);
    if (!name) return false;
    Dwarf_Attribute attribute;
    const char *compiled_in = dwarf_formstring(dwarf_attr(skeleton, DW_AT_comp_dir, &attribute));
    g_autofree char *folder =
        g_canonicalize_filename(compiled_in ? compiled_in : ".", index->folder);
    if (is_special_file(index->folder, name) || is_special_file(folder, name)) return false;
    return dwarf_cu_info(skeleton->cu, NULL, NULL, NULL, split, NULL, NULL, NULL) == 0 &&
           split->addr;
}

static void index_unit(struct source_index *index, Dwarf_Die *unit) {
    if (!g_hash_table_add(index->indexed_units, unit->cu)) return;
    Dwarf_Die split;
    visit_code(find_split_unit(index, unit, &split) ? &split : unit, index_function, index, 0);
}

// Returns the function, if any, and sets `unit` to one that covers `offset`, if any.
static Dwarf_Die *find_function(struct source_index *index, uint64_t offset, Dwarf_Die **unit) {
    for (guint i = count_starting_by(index->ranges, offset); i-- > 0;) {
        struct unit_range *range = &g_array_index(index->ranges, struct unit_range, i);
        if (range->reach <= offset) break;
        if (range->end <= offset) continue;
        *unit = &range->unit;
        index_unit(index, *unit);
        Dwarf_Die *function = g_hash_table_lookup(index->functions, GSIZE_TO_POINTER(offset));
        if (function) return function;
    }
    return NULL;
}

// A path stays relative when the build was told to hide its folder (-ffile-prefix-map).
static const char *full_path(struct source_index *index, Dwarf_Die *unit, const char *name) {
    if (!name) return NULL;
    char *path = g_hash_table_lookup(index->paths, name);
    if (path) return path;
    const char *folder = text_attribute(unit, DW_AT_comp_dir);
    if (folder && !g_path_is_absolute(folder)) folder = NULL;
    path =
        folder || g_path_is_absolute(name) ? g_canonicalize_filename(name, folder) : g_strdup(name);
    g_hash_table_insert(index->paths, (char *)name, path);
    return path;
}

// Before elfutils 0.191, dwarf_decl_file rejects DWARF 5's file 0 and aborts on split units.
static const char *declared_file(void *index, Dwarf_Die *function) {
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    if (dwarf_formudata(dwarf_attr_integrate(function, DW_AT_decl_file, &attribute), &number) !=
        0) {
        return NULL;
    }
    // Under LTO the attribute is in another unit than the function, and counts that unit's files.
    Dwarf_Die unit;
    Dwarf_Half version = 0;
    Dwarf_Files *files = NULL;
    if (!dwarf_cu_die(attribute.cu, &unit, &version, NULL, NULL, NULL, NULL, NULL)) return NULL;
    if ((number == 0 && version < 5) || dwarf_getsrcfiles(&unit, &files, NULL) != 0) return NULL;
    return full_path(index, &unit, dwarf_filesrc(files, number, NULL, NULL));
}

struct source_position source_index_position(struct source_index *index, uint64_t offset) {
    Dwarf_Die *unit = NULL;
    Dwarf_Die *function = find_function(index, offset, &unit);
    int line = 0;
    if (function && dwarf_decl_line(function, &line) == 0 && line > 0) {
        const char *file = declared_file(index, function);
        if (file) return (struct source_position){file, line};
    }
    // g++'s lambdas, -gline-tables-only and a missing .dwo leave only the line table.
    Dwarf_Line *row = unit ? dwarf_getsrc_die(unit, offset) : NULL;
    if (!row || dwarf_lineno(row, &line) != 0) return (struct source_position){0};
    return (struct source_position){full_path(index, unit, dwarf_linesrc(row, NULL, NULL)), line};
}

char *source_index_unit(struct source_index *index, uint64_t offset) {
    Dwarf_Die *unit = NULL;
    Dwarf_Die *function = find_function(index, offset, &unit);
    Dwarf_Die own_unit;
    if (function) unit = dwarf_diecu(function, &own_unit, NULL, NULL);
    const char *name = unit ? dwarf_diename(unit) : NULL;
    // gcc's link-time optimisation makes units of its own, and the assembler names a unit after
    // the first of its files, which may be the stubs of the hooks after inlining.
    if (g_strcmp0(name, "<artificial>") == 0 ||
        (name && dwarf_srclang(unit) == DW_LANG_Mips_Assembler)) {
        name = source_index_position(index, offset).file;
    }
    return g_strdup(name);
}

static Dwarf_Die *function_at(struct source_index *index, uint64_t offset) {
    Dwarf_Die *unit = NULL;
    return find_function(index, offset, &unit);
}

uint64_t source_index_entry(struct source_index *index, uint64_t start) {
    Dwarf_Die *function = function_at(index, start);
    Dwarf_Addr base = 0, entry = 0, end = 0;
    return function && dwarf_ranges(function, 0, &base, &entry, &end) > 0 ? entry : 0;
}

size_t source_index_inlined(struct source_index *index, uint64_t start, uint64_t offset,
                            struct inlined_frame frames[MOST_INLINED_FRAMES]) {
    Dwarf_Die *function = function_at(index, start);
    if (!function) return 0;
    GArray *tree = g_hash_table_lookup(index->inline_trees, function);
    if (!tree) {
        tree = inline_tree_read(function);
        g_hash_table_insert(index->inline_trees, function, tree);
    }
    return inline_tree_find(tree, offset, frames);
}

uint64_t source_index_emitted(struct source_index *index, const void *origin,
                              const char **linkage) {
    Dwarf_Die function;
    bool is_found = dwarf_die_addr_die(index->dwarf, (void *)origin, &function);
    *linkage = is_found ? scopes_linkage_name(&function) : NULL;
    return GPOINTER_TO_SIZE(g_hash_table_lookup(index->emitted, origin));
}

static char *short_qualified_name(struct source_index *index, Dwarf_Die *function) {
    g_autofree char *name = scopes_qualified_name(index->scopes, function);
    char *shortened = name ? short_name(name) : NULL;
    if (shortened && !*shortened) g_clear_pointer(&shortened, g_free);
    return shortened;
}

char *source_index_name(struct source_index *index, uint64_t offset) {
    Dwarf_Die *function = function_at(index, offset);
    return function ? short_qualified_name(index, function) : NULL;
}

char *source_index_host_name(struct source_index *index, uint64_t offset) {
    Dwarf_Die *region = function_at(index, offset);
    Dwarf_Die host;
    if (!region || !outlined_find_host(region, declared_file, index, &host)) return NULL;
    return short_qualified_name(index, &host);
}

char *source_index_fortran_name(struct source_index *index, uint64_t offset) {
    Dwarf_Die *function = function_at(index, offset);
    if (!function || !scopes_is_fortran(function)) return NULL;
    return scopes_qualified_name(index->scopes, function);
}

static char *symbol_of(struct source_index *index, Dwarf_Die *function) {
    const char *linkage = scopes_linkage_name(function);
    return linkage && *linkage ? g_strdup(linkage) : short_qualified_name(index, function);
}

char *source_index_symbol(struct source_index *index, uint64_t offset) {
    Dwarf_Die *function = function_at(index, offset);
    return function ? symbol_of(index, function) : NULL;
}

struct tour {
    struct source_index *index;
    described_visitor *visit;
    void *context;
};

static void describe(Dwarf_Die *function, uint64_t start, uint64_t end, void *context) {
    const struct tour *tour = context;
    g_autofree char *name = symbol_of(tour->index, function);
    if (name) tour->visit(&(struct described_function){start, end - start, name}, tour->context);
}

void source_index_each_function(struct source_index *index, described_visitor *visit,
                                void *context) {
    struct tour tour = {index, visit, context};
    Dwarf_Die unit, split;
    for (Dwarf_CU *at = NULL; !dwarf_get_units(index->dwarf, at, &at, NULL, NULL, &unit, NULL);) {
        visit_code(find_split_unit(index, &unit, &split) ? &split : &unit, describe, &tour, 0);
    }
}
