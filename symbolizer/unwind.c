// Presents a saved stack and the modules' files to libunwind as a remote process.
#include "symbolizer/unwind.h"

#include <dwarf.h>

#include "symbolizer/module.h"
#include "symbolizer/processor.h"

// libunwind exports this for its ptrace and core-dump front ends, but installs no declaration.
extern int UNW_OBJ(dwarf_search_unwind_table)(unw_addr_space_t space, unw_word_t ip,
                                              unw_dyn_info_t *table, unw_proc_info_t *info,
                                              int need_unwind_info, void *context);

// The start of .eh_frame_hdr, in the one encoding that linkers write and libunwind can search.
struct table_header {
    uint8_t version, frames_encoding, count_encoding, entry_encoding;
    int32_t frames;
    uint32_t count;
};

struct target {
    const struct saved_stack *stack;
    const struct mapped_module *module;  // of the frame that is being unwound
};

static const struct mapped_module *module_at(const struct saved_stack *stack, uint64_t address) {
    for (size_t i = 0; i < stack->module_count; i++) {
        const struct mapped_module *module = &stack->modules[i];
        if (module->start <= address && address < module->end) return module;
    }
    return NULL;
}

static bool read_module(const struct mapped_module *module, uint64_t address, void *bytes,
                        size_t size) {
    const struct elf_file *code = symbolizer_module_code(module->module);
    return code && elf_file_read(code, address - module->bias, bytes, size);
}

static bool find_table(const struct mapped_module *module, unw_dyn_info_t *table) {
    const struct elf_file *code = symbolizer_module_code(module->module);
    GElf_Phdr segment;
    struct table_header header;
    if (!code || !elf_file_segment(code, PT_GNU_EH_FRAME, &segment) ||
        !elf_file_read(code, segment.p_vaddr, &header, sizeof header)) {
        return false;
    }
    uint64_t address = module->bias + segment.p_vaddr;
    *table = (unw_dyn_info_t){
        .start_ip = module->start,
        .end_ip = module->end,
        .format = UNW_INFO_FORMAT_REMOTE_TABLE,
        // The length is in words, and an entry of two 32-bit offsets is one word.
        .u.rti = {.segbase = address,
                  .table_data = address + sizeof header,
                  .table_len = header.count},
    };
    return header.version == 1 && header.frames_encoding == (DW_EH_PE_pcrel | DW_EH_PE_sdata4) &&
           header.count_encoding == DW_EH_PE_udata4 &&
           header.entry_encoding == (DW_EH_PE_datarel | DW_EH_PE_sdata4);
}

// On any other error, libunwind would guess the next frame from the frame pointer.
static int find_procedure(unw_addr_space_t space, unw_word_t ip, unw_proc_info_t *info,
                          int need_unwind_info, void *context) {
    const struct target *target = context;
    unw_dyn_info_t table;
    bool found =
        module_at(target->stack, ip) == target->module && find_table(target->module, &table) &&
        UNW_OBJ(dwarf_search_unwind_table)(space, ip, &table, info, need_unwind_info, context) == 0;
    return found ? 0 : -UNW_ESTOPUNWIND;
}

// libunwind frees the information that its own table search made.
static void release_procedure(unw_addr_space_t space G_GNUC_UNUSED,
                              unw_proc_info_t *info G_GNUC_UNUSED, void *context G_GNUC_UNUSED) {}

static int find_generated_code(unw_addr_space_t space G_GNUC_UNUSED, unw_word_t *list,
                               void *context G_GNUC_UNUSED) {
    *list = 0;
    return -UNW_ENOINFO;
}

static int access_memory(unw_addr_space_t space G_GNUC_UNUSED, unw_word_t address,
                         unw_word_t *value, int write, void *context) {
    const struct target *target = context;
    const struct saved_stack *stack = target->stack;
    if (write) return -UNW_EINVAL;
    if (stack->size >= sizeof *value && address - stack->sp <= stack->size - sizeof *value) {
        memcpy(value, stack->bytes + (address - stack->sp), sizeof *value);
        return 0;
    }
    bool found = target->module && read_module(target->module, address, value, sizeof *value);
    return found ? 0 : -UNW_EINVAL;
}

static int access_register(unw_addr_space_t space G_GNUC_UNUSED, unw_regnum_t number,
                           unw_word_t *value, int write, void *context) {
    const struct saved_stack *stack = ((const struct target *)context)->stack;
    if (write) return -UNW_EREADONLYREG;
    switch (number) {
    case REGISTER_IP:
        *value = stack->ip - START_INSIDE_CALL;
        return 0;
    case REGISTER_SP:
        *value = stack->sp;
        return 0;
    case REGISTER_FP:
        *value = stack->fp;
        return 0;
    default:
        return -UNW_EBADREG;
    }
}

static bool is_signal_trampoline(const struct mapped_module *module, uint64_t ip) {
    static const uint8_t trampoline[] = SIGNAL_TRAMPOLINE;
    uint8_t code[sizeof trampoline];
    return read_module(module, ip, code, sizeof code) && memcmp(code, trampoline, sizeof code) == 0;
}

// A signal may be handled on another stack; any other caller's frame lies above its callee's.
static bool step(unw_cursor_t *cursor, struct unwound_frame *frame, bool is_signal) {
    unw_word_t ip = 0;
    unw_word_t sp = 0;
    if (unw_step(cursor) <= 0 || unw_get_reg(cursor, UNW_REG_IP, &ip) != 0 ||
        unw_get_reg(cursor, UNW_REG_SP, &sp) != 0 || (sp < frame->sp && !is_signal)) {
        return false;
    }
    *frame = (struct unwound_frame){.ip = ip, .sp = sp};
    return true;
}

static size_t walk(unw_cursor_t *cursor, struct target *target, struct unwound_frame *frames,
                   size_t capacity) {
    static const struct symbol signal_symbol = {
        .func = "<signal>", .signature = "<signal>", .linkage = "", .file = ""};
    struct unwound_frame frame = {.ip = target->stack->ip, .sp = target->stack->sp};
    bool is_signal = false;
    size_t count = 0;
    while (count < capacity) {
        // A return address follows its call, but a signal leaves the interrupted instruction's own.
        uint64_t address = is_signal ? frame.ip : frame.ip - 1;
        const struct mapped_module *module = target->module = module_at(target->stack, address);
        if (!module) break;
        is_signal = is_signal_trampoline(module, frame.ip);
        frame.symbol = is_signal ? &signal_symbol
                                 : symbolizer_lookup_name(module->module, address - module->bias);
        frames[count++] = frame;
        if (!step(cursor, &frame, is_signal)) break;
    }
    return count;
}

size_t unwind_saved_stack(const struct saved_stack *stack, struct unwound_frame *frames,
                          size_t capacity) {
    unw_accessors_t accessors = {
        .find_proc_info = find_procedure,
        .put_unwind_info = release_procedure,
        .get_dyn_info_list_addr = find_generated_code,
        .access_mem = access_memory,
        .access_reg = access_register,
    };
    // A new space each time: libunwind caches by address, which differs in meaning between stacks.
    unw_addr_space_t space = unw_create_addr_space(&accessors, 0);
    if (!space) return 0;
    struct target target = {.stack = stack};
    unw_cursor_t cursor;
    bool started = unw_init_remote(&cursor, space, &target) == 0;
    size_t count = started ? walk(&cursor, &target, frames, capacity) : 0;
    unw_destroy_addr_space(space);
    return count;
}
