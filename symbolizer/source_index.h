// Answers from DWARF where a function is in the source. A unit is indexed when first needed.
#ifndef CALLPROF_SOURCE_INDEX_H
#define CALLPROF_SOURCE_INDEX_H

#include "symbolizer/debug_files.h"

struct source_index;

struct source_position {
    const char *file;  // raw bytes that belong to the index; NULL when unknown
    unsigned line;     // 0 when unknown
};

// NULL when `file` has no DWARF that can be read. The file must outlast the index.
struct source_index *source_index_new(const struct elf_file *file,
                                      const struct debug_search *search);
void source_index_free(struct source_index *index);  // accepts NULL

// Where the function that starts at `offset` is defined.
struct source_position source_index_position(struct source_index *index, uint64_t offset);

// The qualified name of the procedure that starts at `offset`, for the caller to free. NULL unless
// it was written in Fortran.
char *source_index_fortran_name(struct source_index *index, uint64_t offset);

#endif
