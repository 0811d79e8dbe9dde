// Unwinds a piece of stack that was saved in another process.
#ifndef CALLPROF_UNWIND_H
#define CALLPROF_UNWIND_H

#include "symbolizer/symbolizer.h"

struct mapped_module {
    struct symbolizer_module *module;
    uint64_t bias;
    uint64_t start, end;  // run-time addresses
};

// A frame that has just made a call: `ip` is the return address, and `sp` and `fp` are the values
// that those registers have once the call returns.
struct saved_stack {
    uint64_t ip, sp, fp;
    const uint8_t *bytes;  // the memory from sp upwards
    size_t size;
    const struct mapped_module *modules;
    size_t module_count;
};

struct unwound_frame {
    uint64_t ip, sp;
    const struct symbol *symbol;  // never NULL; a signal trampoline is named `<signal>`
};

// Fills `frames`, innermost first and starting with the frame at `ip`, and returns how many. Stops
// where the saved bytes, the modules or their unwind tables end, and never guesses a frame.
size_t unwind_saved_stack(const struct saved_stack *stack, struct unwound_frame *frames,
                          size_t capacity);

#endif
