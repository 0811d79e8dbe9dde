// Lets libunwind take one step on a made-up stack, whose registers and words each hold a mark of
// their own. The marks in the caller's registers then show where each came from. A real step costs
// microseconds and two system calls, and following the rule a few nanoseconds.
#include "symbolizer/unwind_rules.h"

#include <dwarf.h>

#include "symbolizer/processor.h"

// libunwind exports this for its ptrace and core-dump front ends, but installs no declaration.
extern int UNW_OBJ(dwarf_search_unwind_table)(unw_addr_space_t space, unw_word_t ip,
                                              unw_dyn_info_t *table, unw_proc_info_t *info,
                                              int need_unwind_info, void *context);

// Made-up addresses, above any offset: a table that the file lacks, and then the terms' marks.
#define OWN_TABLE (UINT64_C(1) << 39)
#define MARK_SPACING (UINT64_C(1) << 40)

#if defined(__x86_64__)
const struct unwind_rule unwind_rule_at_entry = {
    UNWIND_HAS_CALLER,
    1,
    2,
    {{UNWIND_SP, 0}},
    {{UNWIND_SP, {UNWIND_SP, 8}}, {UNWIND_IP, {UNWIND_REGISTERS, 0}}}};
#else
const struct unwind_rule unwind_rule_at_entry = {
    UNWIND_HAS_CALLER, 0, 1, {{0}}, {{UNWIND_IP, {UNWIND_LINK, 0}}}};
#endif

// A row of the table in .eh_frame_hdr. Both count from the table's base.
struct table_entry {
    int32_t code, description;
};

struct unwind_rules {
    unwind_reader *read;
    void *context;
    unw_addr_space_t space;
    unw_dyn_info_t table;
    GArray *own_table;  // struct table_entry
    GHashTable *known;  // a set of struct unwind_rule, as most offsets share a few
};

struct trial {
    struct unwind_rules *rules;
    uint64_t offset, function_start;
    struct unwind_rule rule;
};

static uint64_t mark_of(uint32_t term) {
    return (term + 1) * MARK_SPACING;
}

static bool read_mark(uint64_t value, struct unwind_sum *sum) {
    uint64_t term = (value + MARK_SPACING / 2) / MARK_SPACING - 1;
    if (term >= UNWIND_REGISTERS + UNWIND_MOST_LOADS) return false;
    int64_t constant = (int64_t)(value - mark_of(term));
    *sum = (struct unwind_sum){(int32_t)term, (int32_t)constant};
    return sum->constant == constant;
}

static int load_mark(struct unwind_rule *rule, struct unwind_sum address, unw_word_t *value) {
    uint32_t i = 0;
    while (i < rule->load_count && memcmp(&rule->loads[i], &address, sizeof address) != 0) i++;
    if (i == UNWIND_MOST_LOADS) return -UNW_EINVAL;
    if (i == rule->load_count) rule->loads[rule->load_count++] = address;
    *value = mark_of(UNWIND_REGISTERS + i);
    return 0;
}

static int access_memory(unw_addr_space_t space G_GNUC_UNUSED, unw_word_t address,
                         unw_word_t *value, int write, void *context) {
    struct trial *trial = context;
    const struct unwind_rules *rules = trial->rules;
    struct unwind_sum sum;
    if (write) return -UNW_EINVAL;
    if (read_mark(address, &sum)) return load_mark(&trial->rule, sum, value);
    uint64_t row = (address - OWN_TABLE) / sizeof(struct table_entry);
    if (row < rules->own_table->len) {
        memcpy(value, &g_array_index(rules->own_table, struct table_entry, row), sizeof *value);
        return 0;
    }
    return rules->read(rules->context, address, value, sizeof *value) ? 0 : -UNW_EINVAL;
}

static int access_register(unw_addr_space_t space G_GNUC_UNUSED, unw_regnum_t number,
                           unw_word_t *value, int write, void *context) {
    if (write || number < 0 || number >= UNWIND_REGISTERS) return -UNW_EBADREG;
    *value = number == UNWIND_IP ? ((const struct trial *)context)->offset : mark_of(number);
    return 0;
}

// On any other error, libunwind would guess the next frame from the frame pointer.
static int find_procedure(unw_addr_space_t space, unw_word_t ip, unw_proc_info_t *info,
                          int need_unwind_info, void *context) {
    struct trial *trial = context;
    unw_dyn_info_t *table = &trial->rules->table;
    if (ip >= table->end_ip || table->u.rti.table_len == 0 ||
        UNW_OBJ(dwarf_search_unwind_table)(space, ip, table, info, need_unwind_info, context)) {
        return -UNW_ESTOPUNWIND;
    }
    trial->function_start = info->start_ip;
    return 0;
}

// libunwind frees the information that its own table search made.
static void release_procedure(unw_addr_space_t space G_GNUC_UNUSED,
                              unw_proc_info_t *info G_GNUC_UNUSED, void *context G_GNUC_UNUSED) {}

static int find_generated_code(unw_addr_space_t space G_GNUC_UNUSED, unw_word_t *list,
                               void *context G_GNUC_UNUSED) {
    *list = 0;
    return -UNW_ENOINFO;
}

static bool use_linkers_table(struct unwind_rules *rules, const struct elf_file *file) {
    GElf_Phdr segment;
    struct {
        uint8_t version, frames_encoding, count_encoding, entry_encoding;
        int32_t frames;
        uint32_t count;
    } header;
    if (!elf_file_segment(file, PT_GNU_EH_FRAME, &segment) ||
        !elf_file_read(file, segment.p_vaddr, &header, sizeof header) || header.version != 1 ||
        header.frames_encoding != (DW_EH_PE_pcrel | DW_EH_PE_sdata4) ||
        header.count_encoding != DW_EH_PE_udata4 ||
        header.entry_encoding != (DW_EH_PE_datarel | DW_EH_PE_sdata4)) {
        return false;
    }
    // The length is in words, and an entry is one word.
    rules->table.u.rti =
        (unw_dyn_remote_table_info_t){.segbase = segment.p_vaddr,
                                      .table_data = segment.p_vaddr + sizeof header,
                                      .table_len = header.count};
    return true;
}

static int compare_entries(const void *left, const void *right) {
    const struct table_entry *one = left, *other = right;
    return (one->code > other->code) - (one->code < other->code);
}

// gcc links static programs without .eh_frame_hdr.
static void make_own_table(struct unwind_rules *rules, const struct elf_file *file) {
    Elf_Scn *section = elf_file_section_named(file, ".eh_frame");
    Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
    GElf_Shdr header;
    if (!data || !data->d_buf || !gelf_getshdr(section, &header)) return;
    const unsigned char *identity = (const unsigned char *)elf_getident(file->elf, NULL);
    Dwarf_CFI_Entry entry;
    for (Dwarf_Off at = 0, next = 0; dwarf_next_cfi(identity, data, true, at, &next, &entry) == 0;
         at = next) {
        int32_t distance = 0;  // to the code, from where this number stands
        if (dwarf_cfi_cie_p(&entry) || entry.fde.end - entry.fde.start < (int)sizeof distance) {
            continue;
        }
        memcpy(&distance, entry.fde.start, sizeof distance);
        int64_t code = entry.fde.start - (const uint8_t *)data->d_buf + distance;
        struct table_entry row = {(int32_t)code, (int32_t)at};
        g_array_append_val(rules->own_table, row);
    }
    g_array_sort(rules->own_table, compare_entries);
    rules->table.u.rti = (unw_dyn_remote_table_info_t){
        .segbase = header.sh_addr, .table_data = OWN_TABLE, .table_len = rules->own_table->len};
}

static guint rule_hash(const void *key) {
    const struct unwind_rule *rule = key;
    guint hash = rule->outcome;
    for (uint32_t i = 0; i < rule->load_count; i++) hash = hash * 31 + rule->loads[i].constant;
    return hash;
}

static gboolean rule_equal(const void *left, const void *right) {
    return memcmp(left, right, sizeof(struct unwind_rule)) == 0;
}

struct unwind_rules *unwind_rules_new(const struct elf_file *file, unwind_reader *read,
                                      void *context) {
    unw_accessors_t accessors = {
        .find_proc_info = find_procedure,
        .put_unwind_info = release_procedure,
        .get_dyn_info_list_addr = find_generated_code,
        .access_mem = access_memory,
        .access_reg = access_register,
    };
    struct unwind_rules *rules = g_new(struct unwind_rules, 1);
    *rules = (struct unwind_rules){
        .read = read,
        .context = context,
        .space = unw_create_addr_space(&accessors, 0),
        .table = {.end_ip = OWN_TABLE, .format = UNW_INFO_FORMAT_REMOTE_TABLE},
        .own_table = g_array_new(FALSE, FALSE, sizeof(struct table_entry)),
        .known = g_hash_table_new_full(rule_hash, rule_equal, g_free, NULL),
    };
    if (gelf_getclass(file->elf) == ELFCLASS64 && !use_linkers_table(rules, file)) {
        make_own_table(rules, file);
    }
    return rules;
}

void unwind_rules_free(struct unwind_rules *rules) {
    if (!rules) return;
    if (rules->space) unw_destroy_addr_space(rules->space);
    g_array_unref(rules->own_table);
    g_hash_table_unref(rules->known);
    g_free(rules);
}

static enum unwind_outcome try_step(struct trial *trial) {
    unw_cursor_t cursor;
    unw_addr_space_t space = trial->rules->space;
    if (!space || unw_init_remote(&cursor, space, trial) != 0) return UNWIND_UNKNOWN;
    int result = unw_step(&cursor);
    if (result < 0 || !trial->function_start) return UNWIND_UNKNOWN;
    if (result == 0) return UNWIND_OUTERMOST;
    for (int number = 0; number < UNWIND_REGISTERS; number++) {
        unw_word_t value = 0;
        struct unwind_sum sum;
        if (unw_get_reg(&cursor, number, &value) != 0 || !read_mark(value, &sum)) {
            if (number == UNWIND_IP || number == UNWIND_SP) return UNWIND_UNKNOWN;
        } else if (value != mark_of(number)) {
            trial->rule.changes[trial->rule.change_count++] = (struct unwind_change){number, sum};
        }
    }
    return UNWIND_HAS_CALLER;
}

const struct unwind_rule *unwind_rules_find(struct unwind_rules *rules, uint64_t offset,
                                            uint64_t *function_start) {
    struct trial trial = {.rules = rules, .offset = offset};
    trial.rule.outcome = try_step(&trial);
    *function_start = trial.function_start;
    struct unwind_rule *rule = g_hash_table_lookup(rules->known, &trial.rule);
    if (!rule) g_hash_table_add(rules->known, rule = g_memdup2(&trial.rule, sizeof trial.rule));
    return rule;
}
