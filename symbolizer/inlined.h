// Which functions of the source a piece of machine code stands for.
#ifndef CALLPROF_INLINED_H
#define CALLPROF_INLINED_H

#include "symbolizer/symbolizer.h"

enum { MOST_INLINED_FRAMES = 128 };

// A function whose code the compiler has put inside another's.
struct inlined_frame {
    const void *origin;  // tells it from others; it differs between the units that hold it
    unsigned line;       // where it is defined; 0 when unknown
};

// Fills `frames` with the functions that are inlined at `offset`, innermost first, and returns how
// many. There are none without debug information. For a return address, pass one less.
size_t symbolizer_inlined(struct symbolizer_module *module, uint64_t offset,
                          struct inlined_frame frames[MOST_INLINED_FRAMES]);

// Where an inlined function was also emitted as a function of its own; 0 if it was not.
uint64_t symbolizer_emitted(struct symbolizer_module *module, const struct inlined_frame *frame);

// The start of the function that the code at `offset` belongs to, which for `parse.cold` and
// `parse.part.0` is `parse`. It is `offset` itself when no function is known to hold it.
uint64_t symbolizer_whole(struct symbolizer_module *module, uint64_t offset);

#endif
