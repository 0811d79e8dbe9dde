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
    const struct debug_search *search;
    struct source_index *sources;
    bool has_sought_sources;
};

// Never fails. Reads symbol tables, but no DWARF. `search` must outlast the binary.
struct binary *binary_open(const struct module_identity *identity,
                           const struct debug_search *search);
void binary_free(struct binary *binary);

// Whether it has code, symbols and debug information, so that no other copy could offer more.
bool binary_is_complete(const struct binary *binary);

// Loads the DWARF on first use. NULL when there is none that can be read.
struct source_index *binary_sources(struct binary *binary);

// What is missing and the remedy, as a sentence about `path` for the caller to free; or NULL.
char *binary_problem(struct binary *binary, const char *path);

#endif
