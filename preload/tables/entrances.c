// The process's table of entrances.
#include "preload/tables/entrances.h"

#include <dlfcn.h>
#include <string.h>

#include "preload/process/record.h"
#include "preload/process/settings.h"
#include "preload/system/guard.h"
#include "preload/system/hash_table.h"
#include "preload/system/memory.h"
#include "preload/tables/dynamic_section.h"
#include "preload/unwind/unwind_entry.h"

struct entrance {
    struct record_entrance key;
    uint32_t id;
};

static struct hash_table *entrances = &hash_table_empty;

static uint32_t hash_of_entrance(const void *entry) {
    const struct record_entrance *key = entry;
    return hash_pair(key->callee, key->code[0].offset + key->code[1].offset);
}

static bool uses_openmp(const struct module *module) {
    return dynamic_section_needs(module, "libgomp") || dynamic_section_needs(module, "libomp") ||
           dynamic_section_needs(module, "libiomp");
}

// The function that this return address lies in, if it can be a region.
static struct record_code code_at(uintptr_t return_address) {
    struct dl_find_object object;
    struct unwind_entry entry;
    uintptr_t address = return_address - 1;
    const struct module *module =
        _dl_find_object((void *)address, &object) == 0 ? module_at(address) : NULL;
    if (!module || !uses_openmp(module) ||
        !unwind_entry_find(module->unwind_table, address, &entry)) {
        return (struct record_code){0};
    }
    return (struct record_code){entry.start - module->record->bias, module->id};
}

uint32_t entrance_resolve(const struct site *site, uintptr_t return_address) {
    uint32_t callee = site->function->id;
    if (settings.only) return callee;
    LOCK();
    struct record_entrance key = {callee, {code_at(site->pc), code_at(return_address)}};
    if (site->rule.start == site->function->address) key.code[0] = (struct record_code){0};
    if (!key.code[0].module && !key.code[1].module) return callee;

    struct entrance *entrance;
    HASH_TABLE_SEARCH(entrance, entrances, hash_of_entrance(&key)) {
        if (memcmp(&entrance->key, &key, sizeof key) == 0) return entrance->id;
    }
    if (!hash_table_reserve(&entrances, hash_of_entrance)) return callee;
    struct record_function *entry = record_list_next(&record->functions, sizeof *entry);
    entrance = entry ? memory_allocate(sizeof *entrance) : NULL;
    if (!entrance) return callee;
    entrance->key = entry->entrance = key;
    entrance->id = record_list_commit(&record->functions);
    hash_table_insert(entrances, hash_of_entrance(entrance), entrance);
    return entrance->id;
}

void entrances_forget(void) {
    entrances = &hash_table_empty;
}
