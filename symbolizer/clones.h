// Finds the function of which the compiler made a clone, such as `parse.constprop.0`.
#ifndef CALLPROF_CLONES_H
#define CALLPROF_CLONES_H

#include "symbolizer/binary.h"

// What has been learnt of one binary, which must outlast it.
struct clones *clones_new(struct binary *binary);
void clones_free(struct clones *clones);  // accepts NULL

// The one offset that stands for `function` and for all others made from the same source function:
// that of the original, or of the first clone if the original was not emitted.
uint64_t clones_original(struct clones *clones, const struct function_symbol *function);

#endif
