// Answers from DWARF where a function is in the source. A unit is indexed when first needed.
#ifndef CALLPROF_SOURCE_INDEX_H
#define CALLPROF_SOURCE_INDEX_H

#include "symbolizer/debug_files.h"
#include "symbolizer/inlined.h"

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

// These five describe the function that starts at `offset`, with a text for the caller to free, or
// NULL when that is unknown.

// The source file that was given to the compiler.
char *source_index_unit(struct source_index *index, uint64_t offset);
// Its qualified name, without template arguments.
char *source_index_name(struct source_index *index, uint64_t offset);
// The same, but NULL unless it was written in Fortran.
char *source_index_fortran_name(struct source_index *index, uint64_t offset);
// The qualified name of the function that clang took it out of: see outlined.h.
char *source_index_host_name(struct source_index *index, uint64_t offset);
// What can stand for its symbol: the linkage name, or else the qualified name.
char *source_index_symbol(struct source_index *index, uint64_t offset);

// The start of the function that has a piece of code at `start`; 0 when unknown.
uint64_t source_index_entry(struct source_index *index, uint64_t start);

// As symbolizer_inlined, for an `offset` in the piece of code that begins at `start`.
size_t source_index_inlined(struct source_index *index, uint64_t start, uint64_t offset,
                            struct inlined_frame frames[MOST_INLINED_FRAMES]);

// For the origin of such a frame, the start of a copy that is not inlined, or 0. `linkage` is set
// to its name for the linker, or NULL.
uint64_t source_index_emitted(struct source_index *index, const void *origin, const char **linkage);

// A piece of a function's code. If the linker discarded it, `offset` is a mark such as 0.
struct described_function {
    uint64_t offset, size;
    const char *name;  // as source_index_symbol gives it; lasts only for the visit
};

// Reads every unit, which takes long in a large module.
typedef void described_visitor(const struct described_function *function, void *context);
void source_index_each_function(struct source_index *index, described_visitor *visit,
                                void *context);

#endif
