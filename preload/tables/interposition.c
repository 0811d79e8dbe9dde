// Finds a module's own definitions of the functions that the loader bound to another module.
#include "preload/tables/interposition.h"

#include <elf.h>

#include "preload/system/hash_table.h"
#include "preload/system/memory.h"
#include "preload/tables/dynamic_section.h"

// A slot of a module's global offset table that leads out of the module, for a function that it
// defines too. The one whose `target` is 0 only says when the module was last searched.
struct binding {
    const struct module *module;
    uintptr_t target;
    const uintptr_t *slot;
    uintptr_t definition;
    uint64_t epoch;
};

static struct hash_table *bindings = &hash_table_empty;

static uint32_t hash_of_binding(const void *entry) {
    const struct binding *binding = entry;
    return hash_pair(binding->target, binding->module->id);
}

static bool lies_in(const struct module *module, uintptr_t address) {
    return address >= module->record->start && address < module->record->end;
}

// A module that was loaded again may have been bound otherwise, so the slot has the last word.
static struct binding *find_binding(const struct module *module, uintptr_t target) {
    struct binding *binding;
    HASH_TABLE_SEARCH(binding, bindings, hash_pair(target, module->id)) {
        if (binding->module != module || binding->target != target) continue;
        if (!target || *binding->slot == target) break;
    }
    return binding;
}

// NULL when memory ran out.
static struct binding *resolve_binding(struct binding wanted) {
    struct binding *binding = find_binding(wanted.module, wanted.target);
    if (binding || !hash_table_reserve(&bindings, hash_of_binding)) return binding;
    binding = memory_allocate(sizeof *binding);
    if (!binding) return NULL;
    *binding = wanted;
    hash_table_insert(bindings, hash_of_binding(binding), binding);
    return binding;
}

static void add_bindings(const struct module *module) {
    const Elf64_Rela *relocations = dynamic_section_table(module, DT_RELA);
    const Elf64_Sym *symbols = dynamic_section_table(module, DT_SYMTAB);
    if (!relocations || !symbols) return;
    size_t count = dynamic_section_value(module, DT_RELASZ) / sizeof *relocations;
    uintptr_t bias = module->record->bias;
    // Those that name no symbol come first.
    for (size_t i = dynamic_section_value(module, DT_RELACOUNT); i < count; i++) {
        uint32_t type = ELF64_R_TYPE(relocations[i].r_info);
        if (type != R_X86_64_GLOB_DAT && type != R_AARCH64_GLOB_DAT) continue;
        const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
        if (symbol->st_shndx == SHN_UNDEF || ELF64_ST_TYPE(symbol->st_info) != STT_FUNC) continue;
        const uintptr_t *slot = (const uintptr_t *)(bias + relocations[i].r_offset);
        if (!*slot || lies_in(module, *slot)) continue;
        resolve_binding((struct binding){module, *slot, slot, bias + symbol->st_value, 0});
    }
}

uintptr_t interposition_undo(const struct module *module, uintptr_t address) {
    if (!address || lies_in(module, address)) return address;
    const struct binding *binding = find_binding(module, address);
    if (binding) return binding->definition;
    struct binding *search = resolve_binding((struct binding){.module = module});
    uint64_t epoch = modules_epoch();
    if (!search || (epoch && search->epoch == epoch)) return address;
    search->epoch = epoch;
    add_bindings(module);
    binding = find_binding(module, address);
    return binding ? binding->definition : address;
}

void interposition_forget(void) {
    bindings = &hash_table_empty;
}
