// The calls that were inlined into one function, read once from DWARF.
#ifndef CALLPROF_INLINE_TREE_H
#define CALLPROF_INLINE_TREE_H

#include <elfutils/libdw.h>

#include "symbolizer/inlined.h"

// The entry that all copies of a function refer to.
Dwarf_Die inline_tree_origin(Dwarf_Die *function);

// A new array, for inline_tree_find.
GArray *inline_tree_read(Dwarf_Die *function);

// As symbolizer_inlined. An origin is the `addr` of its entry.
size_t inline_tree_find(const GArray *tree, uint64_t offset,
                        struct inlined_frame frames[MOST_INLINED_FRAMES]);

#endif
