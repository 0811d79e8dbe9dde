// Finds the functions that a linker folded into one because their code was the same (--icf).
#ifndef CALLPROF_FOLDING_H
#define CALLPROF_FOLDING_H

#include "symbolizer/binary.h"

// What has been learnt of one binary, which must outlast it.
struct folding *folding_new(struct binary *binary);
void folding_free(struct folding *folding);  // accepts NULL

// The names (char *, sorted) of all the functions whose code starts at `offset`, for the caller to
// free; NULL unless there are several. Without DWARF, aliases of one function pass for several.
GPtrArray *folding_find(struct folding *folding, uint64_t offset);

#endif
