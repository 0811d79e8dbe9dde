// Asks libunwind how to get from a frame to its caller's, and gives the answer as a rule that can
// be kept: it holds for every stack, in any process, that has a frame at the same offset.
#ifndef CALLPROF_UNWIND_RULES_H
#define CALLPROF_UNWIND_RULES_H

#include "symbolizer/elf_file.h"

// Registers have their DWARF numbers.
#if defined(__x86_64__)
enum { UNWIND_FP = 6, UNWIND_SP = 7, UNWIND_IP = 16, UNWIND_REGISTERS };
#else
enum { UNWIND_FP = 29, UNWIND_LINK = 30, UNWIND_SP = 31, UNWIND_IP = 32, UNWIND_REGISTERS };
#endif
enum { UNWIND_MOST_LOADS = UNWIND_REGISTERS + 8 };

// A term plus a constant. The first terms are the frame's registers, and the rule's loads follow.
struct unwind_sum {
    int32_t term, constant;
};

enum unwind_outcome { UNWIND_UNKNOWN, UNWIND_OUTERMOST, UNWIND_HAS_CALLER };

struct unwind_rule {
    enum unwind_outcome outcome;
    uint32_t load_count, change_count;
    struct unwind_sum loads[UNWIND_MOST_LOADS];  // the addresses of words to read
    struct unwind_change {
        int32_t target;  // a register that has another value in the caller
        struct unwind_sum value;
    } changes[UNWIND_REGISTERS];
};

// Copies what the loader would put at `offset`, as elf_file_read does.
typedef bool unwind_reader(void *context, uint64_t offset, void *bytes, size_t size);

// `file` is only used during this call; all later reading goes through `read`.
struct unwind_rules *unwind_rules_new(const struct elf_file *file, unwind_reader *read,
                                      void *context);
void unwind_rules_free(struct unwind_rules *rules);  // accepts NULL

// The rule before the instruction at `offset` runs. It is never NULL, and belongs to `rules`.
// `function_start` gets the start of the piece of code that .eh_frame describes there, or 0.
const struct unwind_rule *unwind_rules_find(struct unwind_rules *rules, uint64_t offset,
                                            uint64_t *function_start);

// The rule at any function's first instruction.
extern const struct unwind_rule unwind_rule_at_entry;

#endif
