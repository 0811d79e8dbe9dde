// Names a function from its DWARF entry and the entries that enclose it.
#ifndef CALLPROF_SCOPES_H
#define CALLPROF_SCOPES_H

#include <elfutils/libdw.h>
#include <stdbool.h>

// Bounds recursion and chains of references, which a damaged file could make endless.
enum { MAX_NESTING = 128 };

// Remembers what encloses what, which libdw would read a whole unit to find for each entry.
struct scopes *scopes_new(void);
void scopes_free(struct scopes *scopes);

// `geo::Box<int>::get`, for the caller to free. NULL when the function has no name.
char *scopes_qualified_name(struct scopes *scopes, Dwarf_Die *function);

// The function's name for the linker. NULL in C, and where gcc leaves it out: for a C++ function
// that no other file can see.
const char *scopes_linkage_name(Dwarf_Die *function);

bool scopes_is_fortran(Dwarf_Die *function);

#endif
