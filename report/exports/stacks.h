// A profile's call paths as whole stacks, for the formats that spell each one out.
#ifndef CALLPROF_STACKS_H
#define CALLPROF_STACKS_H

#include "report/model/view.h"

// Spelling out every stack of a chain takes the square of its length, so calls below this depth
// go to a marked frame.
enum { DEEPEST_STACK = 1024 };

// Without --top. This is more than one process records, and still small enough to open.
enum { USUAL_STACK_COUNT = 150000 };

struct stack {
    uint32_t part;               // the index of its thread or process; 0 when all are summed
    const struct stack *parent;  // NULL at the top
    uint32_t function;           // NO_FUNCTION for a marked frame, which is always the last
    uint32_t depth;              // its number of frames
    uint64_t ncalls, tottime_ns;
};

// A new array of struct stack, ordered by part and then heaviest first; some hold no calls or time.
// Equal paths within a part of kind `parts` become one. With the view's `match`, only paths through
// a matching function count. Its `top` limits the stacks that do not end in a marked frame.
GPtrArray *stacks_new(const struct profile *profile, const struct view *view,
                      enum scope_kind parts);

// Fills in the stack's `depth` function ids, outermost first.
void stack_spell(const struct stack *stack, uint32_t functions[static DEEPEST_STACK + 1]);

// The name of a thread or process. The caller frees it.
char *stacks_part_label(const struct profile *profile, enum scope_kind parts, uint32_t part);

#endif
