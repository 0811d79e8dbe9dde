// Finds the files that hold a module's debug information apart from its code.
#ifndef CALLPROF_DEBUG_FILES_H
#define CALLPROF_DEBUG_FILES_H

#include "symbolizer/elf_file.h"
#include "symbolizer/symbolizer.h"

struct debug_search {
    GPtrArray *roots;  // folders laid out like /usr/lib/debug
    bool use_debuginfod;
};

// The debug file that matches `identity`, or NULL. `code` is the module's own file, which may name
// one in a debug link; it is NULL when that file is gone.
struct elf_file *debug_files_find(const struct debug_search *search,
                                  const struct module_identity *identity,
                                  const struct elf_file *code);

// A copy of the module itself, under any name, directly in one of the roots; or NULL.
struct elf_file *debug_files_find_copy(const struct debug_search *search,
                                       const struct module_identity *identity);

// The file into which dwz moved part of `dwarf`, which was read from `holder`; or NULL.
struct elf_file *debug_files_find_shared(const struct debug_search *search,
                                         const struct elf_file *holder, Dwarf *dwarf);

// Lower-case hexadecimal, for the caller to free.
char *build_id_text(const uint8_t *build_id, size_t size);

#endif
