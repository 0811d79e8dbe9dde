// The process's tables of functions and of hook sites.
#include "preload/tables/sites.h"

#include "preload/process/record.h"
#include "preload/process/settings.h"
#include "preload/system/guard.h"
#include "preload/system/hash_table.h"
#include "preload/system/memory.h"
#include "preload/tables/thread.h"
#include "preload/throttle/marks.h"

static struct hash_table *functions = &hash_table_empty;
static struct hash_table *sites = &hash_table_empty;

static uint32_t function_hash(const void *function) {
    return hash_word(((const struct function *)function)->address);
}

static uint32_t site_hash(const void *site) {
    return hash_word(((const struct site *)site)->pc);
}

static struct function *resolve_function(uintptr_t address) {
    struct module *module = module_at(address);
    if (!module) return NULL;
    struct function *function;
    HASH_TABLE_SEARCH(function, functions, hash_word(address)) {
        if (function->address == address && function->module == module) return function;
    }
    if (!hash_table_reserve(&functions, function_hash)) return NULL;
    struct record_function *entry = record_list_next(&record->functions, sizeof *entry);
    function = entry ? memory_allocate(sizeof *function) : NULL;
    if (!function) return NULL;
    entry->module = module->id;
    entry->offset = address - module->record->bias;
    function->address = address;
    function->module = module;
    function->record = entry;
    // Calibration's function is the library's own, and is timed whatever the options say.
    if (thread.record->state != RECORD_THREAD_UNUSED) {
        function->mark = mark_find(module, entry->offset);
        function->retired = settings.only && !function->mark;
    }
    function->id = record_list_commit(&record->functions);
    hash_table_insert(functions, function_hash(function), function);
    return function;
}

struct function *function_find(uintptr_t address, uint64_t epoch) {
    const struct hash_table *table = ACQUIRE(functions);
    struct function *function;
    HASH_TABLE_SEARCH(function, table, hash_word(address)) {
        if (function->address == address && LOAD(function->epoch) == epoch) break;
    }
    return epoch ? function : NULL;
}

struct site *site_find(uintptr_t pc, uintptr_t function, uint64_t epoch) {
    const struct hash_table *table = ACQUIRE(sites);
    struct site *site;
    HASH_TABLE_SEARCH(site, table, hash_word(pc)) {
        if (site->pc == pc && site->function->address == function && LOAD(site->epoch) == epoch) {
            return epoch ? site : NULL;
        }
    }
    return NULL;
}

static struct site *find_or_add_site(uintptr_t pc, struct function *function,
                                     const struct module *module) {
    struct site *site;
    bool shared = false;
    HASH_TABLE_SEARCH(site, sites, hash_word(pc)) {
        if (site->pc != pc || site->module != module) continue;
        if (site->function == function) return site;
        shared = site->shared = true;
    }
    site = hash_table_reserve(&sites, site_hash) ? memory_allocate(sizeof *site) : NULL;
    if (!site) return NULL;
    site->pc = pc;
    site->shared = shared;
    site->function = function;
    site->module = module;
    module->record->has_hooks = true;
    site->rule = frame_rule_at(module->unwind_table, pc);
    hash_table_insert(sites, site_hash(site), site);
    return site;
}

struct site *site_resolve(uintptr_t pc, uintptr_t function_address) {
    uint64_t epoch = modules_epoch();
    struct site *site = site_find(pc, function_address, epoch);
    if (site) return site;
    LOCK();
    struct function *function = resolve_function(function_address);
    const struct module *module = function ? module_at(pc) : NULL;
    site = module ? find_or_add_site(pc, function, module) : NULL;
    if (!site) return NULL;
    PUBLISH(function->epoch, epoch);
    PUBLISH(site->epoch, epoch);
    return site;
}

void sites_forget(void) {
    functions = sites = &hash_table_empty;
}
