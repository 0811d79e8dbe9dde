// Searches a file's code for references to the hooks, and sorts its functions by what it finds.
#include "report/binary/hook_calls.h"

#include "report/binary/gcc_stubs.h"
#include "report/binary/hook_names.h"
#include "symbolizer/module.h"
#include "symbolizer/stubs.h"

// A hook's stub, or its slot in the GOT.
struct target {
    uint64_t offset;
    enum hook_role role;
};

struct survey {
    struct hook_calls *calls;
    struct symbolizer_module *module;
    GArray *targets;     // struct target
    GHashTable *roles;   // a function's offset to the set of roles of the hooks that it calls
    GHashTable *units;   // the set of all source files
    GHashTable *hooked;  // and of those that call a hook
    const struct gcc_stubs *gcc;  // NULL if the file has none
};

static void add_target(GArray *targets, uint64_t offset, const char *symbol) {
    struct target target = {offset, hook_role_of(symbol)};
    if (target.role != HOOK_NONE) g_array_append_val(targets, target);
}

static GArray *list_targets(const struct elf_file *file, GArray *slots) {
    GArray *targets = g_array_new(FALSE, FALSE, sizeof(struct target));
    for (guint i = 0; i < slots->len; i++) {
        const struct slot *slot = &g_array_index(slots, struct slot, i);
        add_target(targets, slot->offset, slot->symbol);
    }
    g_autoptr(GArray) stubs = stubs_find(file, slots);
    for (guint i = 0; i < stubs->len; i++) {
        const struct stub *stub = &g_array_index(stubs, struct stub, i);
        add_target(targets, stub->offset, stub->slot.symbol);
    }
    return targets;
}

// What four bytes at `offset` refer to, if they are a branch or, on x86-64, any instruction's
// distance. Other bytes hit a hook by chance too seldom to be worth decoding instructions for.
static uint64_t referent(unsigned machine, uint64_t offset, uint32_t word) {
    if (machine == EM_X86_64) return offset + 4 + (int32_t)word;
    bool is_branch = offset % 4 == 0 && (word & 0x7c000000) == 0x14000000;
    return is_branch ? offset + ((int32_t)(word << 6) >> 4) : 0;
}

static unsigned roles_at(const struct survey *survey, uint64_t start) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(survey->roles, GSIZE_TO_POINTER(start)));
}

static void note_role(struct survey *survey, uint64_t offset, enum hook_role role) {
    uint64_t start = symbolizer_lookup_name(survey->module, offset)->start;
    if (!start) return;
    g_hash_table_insert(survey->roles, GSIZE_TO_POINTER(start),
                        GUINT_TO_POINTER(roles_at(survey, start) | role));
}

static void note_reference(struct survey *survey, uint64_t offset, uint64_t referred) {
    for (guint i = 0; i < survey->targets->len; i++) {
        const struct target *target = &g_array_index(survey->targets, struct target, i);
        if (target->offset == referred) note_role(survey, offset, target->role);
    }
}

static void search_code(struct survey *survey, const struct elf_file *file) {
    GElf_Ehdr file_header;
    size_t names = 0;
    if (!gelf_getehdr(file->elf, &file_header) || elf_getshdrstrndx(file->elf, &names)) return;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || !(header.sh_flags & SHF_EXECINSTR)) continue;
        const char *name = elf_strptr(file->elf, names, header.sh_name);
        Elf_Data *code = elf_getdata(section, NULL);
        if (!name || g_str_has_prefix(name, ".plt") || !code || !code->d_buf) continue;
        for (size_t at = 0; at + 4 <= code->d_size; at++) {
            const uint8_t *bytes = (const uint8_t *)code->d_buf + at;
            uint32_t word = 0;
            memcpy(&word, bytes, sizeof word);
            uint64_t offset = header.sh_addr + at;
            note_reference(survey, offset, referent(file_header.e_machine, offset, word));
            if (survey->gcc && at > 0 && gcc_stubs_called_at(survey->gcc, bytes - 1, offset - 1))
                note_role(survey, offset, HOOK_GCC_STUB);
        }
    }
}

// What the compiler, the linker and the C library add to every program.
static bool is_from_toolchain(const struct symbol *symbol) {
    static const char *const names[] = {"atexit", "at_quick_exit", "pthread_atfork", "call_weak_fn",
                                        NULL};
    return symbol->size == 0 || symbol->func[0] == '_' || strpbrk(symbol->linkage, ".$") ||
           g_strv_contains(names, symbol->func);
}

static bool is_target(const struct survey *survey, uint64_t offset) {
    for (guint i = 0; i < survey->targets->len; i++) {
        if (g_array_index(survey->targets, struct target, i).offset == offset) return true;
    }
    return survey->gcc && gcc_stubs_hold(survey->gcc, offset);
}

static void sort_function(uint64_t offset, const char *func, const char *signature G_GNUC_UNUSED,
                          void *context) {
    struct survey *survey = context;
    if (is_target(survey, offset)) return;
    unsigned roles = roles_at(survey, offset);
    if (roles == HOOK_EXIT) g_ptr_array_add(survey->calls->exit_only, (char *)func);
    char *unit = (char *)symbolizer_unit(survey->module, offset);
    if (unit) {
        g_hash_table_add(survey->units, unit);
        if (roles) g_hash_table_add(survey->hooked, unit);
    } else if (!roles && !is_from_toolchain(symbolizer_lookup_name(survey->module, offset))) {
        g_ptr_array_add(survey->calls->plain_functions, (char *)func);
    }
}

static int compare_names(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static void list_plain_units(const struct survey *survey) {
    GHashTableIter units;
    g_hash_table_iter_init(&units, survey->units);
    for (void *unit; g_hash_table_iter_next(&units, &unit, NULL);) {
        if (g_hash_table_contains(survey->hooked, unit)) continue;
        g_ptr_array_add(survey->calls->plain_units, unit);
    }
    g_ptr_array_sort(survey->calls->plain_units, compare_names);
    survey->calls->unit_count = g_hash_table_size(survey->units);
}

static void note_resolver(const struct survey *survey, uint64_t offset) {
    // gcc's stubs need nothing that the loader has yet to prepare.
    if (!(roles_at(survey, offset) & ~HOOK_GCC_STUB)) return;
    char *name = (char *)symbolizer_source_name(survey->module, offset);
    GPtrArray *resolvers = survey->calls->resolvers;
    if (!g_ptr_array_find(resolvers, name, NULL)) g_ptr_array_add(resolvers, name);
}

// A relocation names the resolver of a function that is private, and a symbol that of any other.
static void list_resolvers(const struct survey *survey, const struct elf_file *file,
                           const GArray *slots) {
    for (guint i = 0; i < slots->len; i++) {
        note_resolver(survey, g_array_index(slots, struct slot, i).resolver);
    }
    Elf_Data *symbols = elf_getdata(elf_file_section_of_type(file, SHT_DYNSYM), NULL);
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(symbols, i, &symbol); i++) {
        if (GELF_ST_TYPE(symbol.st_info) == STT_GNU_IFUNC) note_resolver(survey, symbol.st_value);
    }
}

struct hook_calls *hook_calls_survey(const char *path, struct symbolizer *symbolizer) {
    struct hook_calls *calls = g_new(struct hook_calls, 1);
    *calls = (struct hook_calls){g_ptr_array_new(), 0, g_ptr_array_new(), g_ptr_array_new(),
                                 g_ptr_array_new()};
    struct symbolizer_module *module =
        symbolizer_open(symbolizer, &(struct module_identity){.path = path});
    const struct elf_file *file = symbolizer_module_code(module);
    if (!file) return calls;
    g_autoptr(GArray) slots = stubs_read_slots(file);
    struct gcc_stubs stubs;
    const struct gcc_stubs *gcc = gcc_stubs_find(file, &stubs) ? &stubs : NULL;
    g_autoptr(GArray) targets = list_targets(file, slots);
    g_autoptr(GHashTable) roles = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) units = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) hooked = g_hash_table_new(NULL, NULL);
    struct survey survey = {calls, module, targets, roles, units, hooked, gcc};
    search_code(&survey, file);
    if (g_hash_table_size(roles) == 0) return calls;
    symbolizer_each_function(module, sort_function, &survey);
    list_plain_units(&survey);
    list_resolvers(&survey, file, slots);
    return calls;
}

void hook_calls_free(struct hook_calls *calls) {
    g_ptr_array_unref(calls->plain_units);
    g_ptr_array_unref(calls->plain_functions);
    g_ptr_array_unref(calls->exit_only);
    g_ptr_array_unref(calls->resolvers);
    g_free(calls);
}
