// The files that describe one build of a module, checked against what ran.
#ifndef CALLPROF_BINARY_H
#define CALLPROF_BINARY_H

#include "symbolizer/source_index.h"
#include "symbolizer/symbol_table.h"

struct binary {
    struct elf_file *code;   // NULL when the file that ran is no longer there
    char *why_no_code;       // then a phrase such as "was rebuilt since the run"
    struct elf_file *debug;  // a separate debug file, or NULL
    struct symbol_table *symbols;
    struct symbol_table *described;  // NULL until binary_described is called
    const struct debug_search *search;
    struct source_index *sources;
    bool has_sought_sources, has_build_id;
};

// Never fails. Reads symbol tables, but no DWARF. `search` must outlast the binary.
// `spare_path`, unless NULL, is tried when the identity's path no longer leads to what ran.
struct binary *binary_open(const struct module_identity *identity, const char *spare_path,
                           const struct debug_search *search);
void binary_free(struct binary *binary);

// Whether it has code, symbols and debug information, so that no other copy could offer more.
bool binary_is_complete(const struct binary *binary);

// Loads the DWARF on first use. NULL when there is none that can be read.
struct source_index *binary_sources(struct binary *binary);

// The functions as DWARF has them, which are read on first use.
const struct symbol_table *binary_described(struct binary *binary);

// Whether the file at `path` is the one that ran.
bool binary_is_at(const struct module_identity *identity, const char *path);

// What is missing and the remedy, as a sentence about `path` for the caller to free; or NULL.
char *binary_problem(struct binary *binary, const char *path);

#endif
