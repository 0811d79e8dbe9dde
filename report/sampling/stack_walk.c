// Follows the sites' rules from frame to frame.
#include "report/sampling/stack_walk.h"

#include <fcntl.h>
#include <sys/uio.h>
#include <unistd.h>

#include "preload/shared/shortcut_layout.h"

enum { MOST_FRAMES = 1024, SLEEPERS_FIRST_READ = 8 << 10, SLEEPERS_LAST_READ = 128 << 10 };

#define BIT(number) (UINT64_C(1) << (number))
// The rest of a return address may hold a signature.
#define ADDRESS_MASK (BIT(48) - 1)

struct stack_copy {
    const GArray *map;
    int32_t tid;
    uint64_t start;
    const uint8_t *bytes;
    size_t size;
};

struct frame {
    uint64_t registers[UNWIND_REGISTERS];
    uint64_t known;  // a bit for each register
};

void stack_release(struct stack *stack) {
    if (stack) g_atomic_rc_box_release(stack);
}

static bool read_word(const struct stack_copy *copy, uint64_t address, uint64_t *word) {
    if (copy->size < sizeof *word || address - copy->start > copy->size - sizeof *word)
        return false;
    memcpy(word, copy->bytes + (address - copy->start), sizeof *word);
    return true;
}

// Makes `frame` its caller's. False, and nothing changes, if too little is known.
static bool follow_rule(const struct unwind_rule *rule, const struct stack_copy *copy,
                        struct frame *frame) {
    enum term_state { MISSING, PRESENT, POPPED };
    uint64_t terms[UNWIND_REGISTERS + UNWIND_MOST_LOADS];
    uint8_t states[UNWIND_REGISTERS + UNWIND_MOST_LOADS];
    memcpy(terms, frame->registers, sizeof frame->registers);
    for (int i = 0; i < UNWIND_REGISTERS; i++) states[i] = frame->known >> i & 1;
    for (uint32_t i = 0, term = UNWIND_REGISTERS; i < rule->load_count; i++, term++) {
        terms[term] = 0;
        states[term] = MISSING;
        if (states[rule->loads[i].term] != PRESENT) continue;
        uint64_t address = terms[rule->loads[i].term] + rule->loads[i].constant;
        if (read_word(copy, address, &terms[term])) states[term] = PRESENT;
        // In an epilogue, the rule still names the slot of a register that has been restored.
        if (address < copy->start) states[term] = POPPED;
    }
    struct frame caller = *frame;
    caller.known &= ~BIT(UNWIND_IP);
    for (uint32_t i = 0; i < rule->change_count; i++) {
        const struct unwind_change *change = &rule->changes[i];
        if (states[change->value.term] == POPPED) continue;
        caller.registers[change->target] = terms[change->value.term] + change->value.constant;
        caller.known &= ~BIT(change->target);
        if (states[change->value.term] == PRESENT) caller.known |= BIT(change->target);
    }
    if (~caller.known & (BIT(UNWIND_IP) | BIT(UNWIND_SP))) return false;
    caller.registers[UNWIND_IP] &= ADDRESS_MASK;
    *frame = caller;
    return true;
}

#if defined(__x86_64__)
enum call_fit { NO_CALL, MAY_CALL_IT, CALLS_IT };

// Whether the instruction before `return_address` calls the function of `site`.
static enum call_fit fit_of_call(const GArray *map, uint64_t return_address,
                                 const struct code_site *site) {
    enum { DIRECT = 0xe8, INDIRECT = 0xff, OPERATION_MASK = 0x38, OPERATION_CALL = 0x10 };
    const struct code_range *range = code_map_find(map, return_address - 1);
    uint8_t code[7];
    uint64_t offset = range ? return_address - range->bias : 0;
    if (!range || !code_file_read(range->file, offset - sizeof code, code, sizeof code)) {
        return NO_CALL;
    }
    int32_t distance = 0;
    memcpy(&distance, code + 3, sizeof distance);
    if (code[2] == DIRECT && code_map_find(map, return_address + distance) == range) {
        if (range->file == site->file && offset + distance == site->function_start) return CALLS_IT;
        return code_file_site(range->file, offset + distance)->is_in_plt ? MAY_CALL_IT : NO_CALL;
    }
    for (size_t i = 0; i + 1 < sizeof code; i++) {
        if (code[i] == INDIRECT && (code[i + 1] & OPERATION_MASK) == OPERATION_CALL) {
            return MAY_CALL_IT;
        }
    }
    return NO_CALL;
}
#endif

static bool walk(const struct stack_copy *copy, struct frame frame, bool is_innermost,
                 struct code_site **sites, uint32_t *depth);

// The kernel tells only the stack and instruction pointers of a sleeper. A frame pointer points
// just below its function's return address, so it is sought as the place of one that follows a
// call of that function. A call through a pointer counts only if the rest of the stack then fits.
// NOLINTNEXTLINE(misc-no-recursion): the inner walk has a frame pointer
static bool find_frame_pointer(const struct stack_copy *copy, const struct code_site *site,
                               struct frame *frame) {
#if defined(__x86_64__)
    if (frame->known & BIT(UNWIND_FP)) return false;
    uint64_t word = 0;
    for (uint64_t place = frame->registers[UNWIND_SP]; read_word(copy, place + 8, &word);
         place += 8) {
        enum call_fit fit = fit_of_call(copy->map, word, site);
        if (fit == NO_CALL) continue;
        struct frame caller = *frame;
        caller.registers[UNWIND_FP] = place;
        caller.known |= BIT(UNWIND_FP);
        if (!follow_rule(site->rule, copy, &caller) || !(caller.known & BIT(UNWIND_FP))) continue;
        uint32_t depth = 0;
        if (fit == MAY_CALL_IT && !walk(copy, caller, false, NULL, &depth)) continue;
        *frame = caller;
        return true;
    }
#else
    (void)copy, (void)site, (void)frame;
#endif
    return false;
}

// As follow_rule, if `address` is in a shortcut of the hooks. Only the program's memory tells.
static bool leave_shortcut(const struct stack_copy *copy, uint64_t address, struct frame *frame) {
    struct shortcut shortcut;
    struct iovec here = {&shortcut, sizeof shortcut};
    struct iovec there = {GSIZE_TO_POINTER(shortcut_start(address)), sizeof shortcut};
    if (process_vm_readv(copy->tid, &here, 1, &there, 1, 0) != sizeof shortcut) return false;
    if (shortcut.mark != SHORTCUT_MARK) return false;
    frame->registers[UNWIND_SP] += sizeof(uint64_t) * shortcut_pushed_words(&shortcut, address);
    frame->registers[UNWIND_IP] = shortcut.site;
    return true;
}

// Returns whether it reached the outermost frame. `sites` may be NULL.
// NOLINTNEXTLINE(misc-no-recursion): see find_frame_pointer
static bool walk(const struct stack_copy *copy, struct frame frame, bool is_innermost,
                 struct code_site **sites, uint32_t *depth) {
    bool has_handler = false;
    for (bool was_interrupted = is_innermost; *depth < MOST_FRAMES;) {
        if (frame.registers[UNWIND_IP] == 0) return sites != NULL;
        // A return address follows its call, which may be its function's last instruction.
        uint64_t address = frame.registers[UNWIND_IP] - !was_interrupted;
        const struct code_range *range = code_map_find(copy->map, address);
        if (!range) return false;
        struct code_site *site = code_file_site(range->file, address - range->bias);
        if (sites) sites[*depth] = site;
        ++*depth;
        if (site->rule->outcome == UNWIND_OUTERMOST) return true;
        uint64_t stack_pointer = frame.registers[UNWIND_SP];
        // Any other sample with a shortcut on its stack is the hooks' own, and is left out.
        bool has_caller = site->rule->outcome == UNWIND_UNKNOWN
                              ? has_handler && leave_shortcut(copy, address, &frame)
                              : follow_rule(site->rule, copy, &frame) ||
                                    (sites && find_frame_pointer(copy, site, &frame));
        if (!has_caller) return false;
        was_interrupted = site->ends_handler;
        has_handler |= site->ends_handler;
        if (frame.registers[UNWIND_SP] < stack_pointer && !was_interrupted) return false;
    }
    return false;
}

static struct stack *unwind(const struct stack_copy *copy, const struct frame *frame) {
    struct code_site *sites[MOST_FRAMES];
    uint32_t depth = 0;
    bool is_whole = walk(copy, *frame, true, sites, &depth);
    if (depth == 0) return NULL;
    size_t size = depth * sizeof(struct code_site *);
    struct stack *stack = g_atomic_rc_box_alloc(sizeof *stack + size);
    stack->depth = depth;
    stack->is_cut = !is_whole;
    memcpy(stack->sites, sites, size);
    return stack;
}

struct stack *stack_of_sample(const GArray *map, int32_t tid, const struct event_sample *sample) {
    if (!sample->has_registers) return NULL;
    struct frame frame = {.known = BIT(UNWIND_REGISTERS) - 1};
    memcpy(frame.registers, sample->registers, sizeof frame.registers);
    struct stack_copy copy = {map, tid, frame.registers[UNWIND_SP], sample->stack,
                              sample->stack_size};
    return unwind(&copy, &frame);
}

// The file says `running`, or ends in the stack and instruction pointers.
static bool read_sleepers_registers(int32_t pid, int32_t tid, struct frame *frame) {
    char text[256];
    g_snprintf(text, sizeof text, "/proc/%d/task/%d/syscall", pid, tid);
    int descriptor = open(text, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return false;
    ssize_t size = read(descriptor, text, sizeof text - 1);
    close(descriptor);
    text[MAX(size, 0)] = '\0';
    static const int from_the_end[] = {UNWIND_IP, UNWIND_SP};
    for (size_t i = 0; i < G_N_ELEMENTS(from_the_end); i++) {
        char *space = strrchr(text, ' ');
        if (!space) return false;
        frame->registers[from_the_end[i]] = g_ascii_strtoull(space + 1, NULL, 16);
        frame->known |= BIT(from_the_end[i]);
        *space = '\0';
    }
    return true;
}

struct stack *stack_of_sleeper(const GArray *map, int32_t pid, int32_t tid) {
    struct frame frame = {0};
    if (!read_sleepers_registers(pid, tid, &frame)) return NULL;
    for (size_t size = SLEEPERS_FIRST_READ;; size *= 4) {
        g_autofree uint8_t *bytes = g_malloc(size);
        struct iovec here = {bytes, size};
        struct iovec there = {GSIZE_TO_POINTER(frame.registers[UNWIND_SP]), size};
        ssize_t copied = process_vm_readv(tid, &here, 1, &there, 1, 0);
        struct stack_copy copy = {map, tid, frame.registers[UNWIND_SP], bytes, MAX(copied, 0)};
        struct stack *stack = unwind(&copy, &frame);
        if (!stack || !stack->is_cut || copy.size < size || size == SLEEPERS_LAST_READ)
            return stack;
        stack_release(stack);
    }
}
