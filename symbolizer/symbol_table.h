// A module's function symbols, sorted by offset, with one name for each offset.
#ifndef CALLPROF_SYMBOL_TABLE_H
#define CALLPROF_SYMBOL_TABLE_H

#include "symbolizer/source_index.h"

struct function_symbol {
    uint64_t offset, size;
    const char *name;  // raw bytes, perhaps with a version or a compiler's suffix
    unsigned rank;     // among aliases, the lowest wins
    bool is_plt_stub;
    uint64_t body;  // for the stub that leads to one of a function's target_clones: one of those
    unsigned unit;  // numbers the source file of a static function; 0 for others, or if unknown
};

struct symbol_table {
    GArray *functions;    // of struct function_symbol
    GArray *aliases;      // the same, for all the names of each offset that has several
    GHashTable *exports;  // name to offset
    GStringChunk *copied_names;
    bool has_local_symbols;     // false in a stripped file
    bool has_start_up_symbols;  // which are local, so false after `ld -x` or `strip -x`
    bool has_fortran;
};

// Either file may be NULL. Both must outlast the table.
struct symbol_table *symbol_table_new(const struct elf_file *code, const struct elf_file *debug);
// The functions that DWARF describes, for a file that has lost symbols. `sources` may be NULL.
struct symbol_table *symbol_table_from_dwarf(struct source_index *sources);
void symbol_table_free(struct symbol_table *table);

// The symbol whose extent holds `offset`, or NULL. One with no size holds only its own offset.
const struct function_symbol *symbol_table_find(const struct symbol_table *table, uint64_t offset);

// All the symbols that start at `offset`, if there are several.
const struct function_symbol *symbol_table_aliases(const struct symbol_table *table,
                                                   uint64_t offset, guint *count);

bool symbol_table_find_export(const struct symbol_table *table, const char *name, uint64_t *offset);

#endif
