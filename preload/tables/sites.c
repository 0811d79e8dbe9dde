// The process's tables of functions and of hook sites.
#include "preload/tables/sites.h"

#include "preload/process/record.h"
#include "preload/process/settings.h"
#include "preload/system/guard.h"
#include "preload/system/hash_table.h"
#include "preload/system/hook_symbols.h"
#include "preload/system/memory.h"
#include "preload/tables/choices.h"
#include "preload/tables/entrances.h"
#include "preload/tables/interposition.h"
#include "preload/tables/shelf.h"
#include "preload/tables/thread.h"
#include "preload/unwind/fentry_site.h"

static struct hash_table *functions = &hash_table_empty;
static struct hash_table *sites = &hash_table_empty;
static struct hash_table *shelved_functions = &hash_table_empty;
static struct hash_table *shelved_sites = &hash_table_empty;

enum { ANCESTOR_LIMIT = 8 };
static const struct hash_table *inherited[ANCESTOR_LIMIT];  // the ancestors' functions
static unsigned fork_count;

static uint32_t function_hash(const void *function) {
    return hash_word(((const struct function *)function)->address);
}

static uint32_t site_hash(const void *site) {
    return hash_word(((const struct site *)site)->pc);
}

static uint32_t shelved_function_hash(const void *entry) {
    const struct function *function = entry;
    return hash_pair(function->address, function->module->id);
}

static uint32_t shelved_site_hash(const void *entry) {
    const struct site *site = entry;
    return hash_pair(site->pc, site->module->id);
}

static bool functions_are_rivals(const void *one, const void *other) {
    return ((const struct function *)one)->address == ((const struct function *)other)->address;
}

static bool sites_are_rivals(const void *one, const void *other) {
    const struct site *first = one, *second = other;
    return first->pc == second->pc && first->module != second->module;
}

static struct function *put_function(struct function *function) {
    static const struct shelf_rules rules = {function_hash, shelved_function_hash,
                                             functions_are_rivals};
    shelf_displace(functions, &shelved_functions, &rules, function);
    return function;
}

static struct site *put_site(struct site *site) {
    static const struct shelf_rules rules = {site_hash, shelved_site_hash, sites_are_rivals};
    shelf_displace(sites, &shelved_sites, &rules, site);
    return site;
}

// A child has its parent's patches, so what they silenced stays throttled.
static bool was_throttled_before_fork(uintptr_t address) {
    for (unsigned i = 0; i < ANCESTOR_LIMIT && inherited[i]; i++) {
        const struct function *function;
        HASH_TABLE_SEARCH(function, inherited[i], hash_word(address)) {
            if (function->address == address && function->throttled) return true;
        }
    }
    return false;
}

static struct function *find_or_add_function(uintptr_t address) {
    struct module *module = module_at(address);
    if (!module) return NULL;
    struct function *function;
    HASH_TABLE_SEARCH(function, functions, hash_word(address)) {
        if (function->address == address && function->module == module) return function;
    }
    if (!hash_table_reserve(&functions, function_hash)) return NULL;
    HASH_TABLE_SEARCH(function, shelved_functions, hash_pair(address, module->id)) {
        if (function->address == address && function->module == module)
            return put_function(function);
    }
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
        function->choice = choice_find(module, entry->offset);
        entry->throttled =
            !settings.only && !function->choice && was_throttled_before_fork(address);
        function->throttled = entry->throttled || (settings.only && !function->choice);
    }
    function->id = record_list_commit(&record->functions);
    return put_function(function);
}

struct function *function_find(uintptr_t address, uint64_t epoch) {
    const struct hash_table *table = ACQUIRE(functions);
    struct function *function;
    HASH_TABLE_SEARCH(function, table, hash_word(address)) {
        if (function->address == address && LOAD(function->epoch) == epoch) break;
    }
    return epoch ? function : NULL;
}

struct function *function_resolve(uintptr_t address) {
    uint64_t epoch = modules_epoch();
    struct function *function = function_find(address, epoch);
    if (function) return function;
    LOCK();
    function = find_or_add_function(address);
    if (function) PUBLISH(function->epoch, epoch);
    return function;
}

struct site *site_find(uintptr_t pc, uintptr_t function, uint64_t epoch) {
    const struct hash_table *table = ACQUIRE(sites);
    struct site *site;
    HASH_TABLE_SEARCH(site, table, hash_word(pc)) {
        if (site->pc == pc && site->hook_argument == function && LOAD(site->epoch) == epoch) {
            return epoch ? site : NULL;
        }
    }
    return NULL;
}

// Sites of other functions at the same place become shared, as does `found`.
static struct site *search_sites(const struct hash_table *table, uint32_t hash,
                                 struct site *found) {
    struct site *site;
    HASH_TABLE_SEARCH(site, table, hash) {
        if (site->pc != found->pc || site->module != found->module) continue;
        if (site->function != found->function) {
            found->shared = site->shared = true;
        } else if (site->hook_argument == found->hook_argument) {
            break;
        }
    }
    return site;
}

// Adds the function too. `found` has all that follows from the code.
static struct site *find_or_add_site(struct site found, uintptr_t function_address) {
    found.function = function_resolve(function_address);
    if (!found.function) return NULL;
    struct site *site = search_sites(sites, hash_word(found.pc), &found);
    if (site || !hash_table_reserve(&sites, site_hash)) return site;
    site = search_sites(shelved_sites, shelved_site_hash(&found), &found);
    if (site) return put_site(site);
    site = memory_allocate(sizeof *site);
    if (!site) return NULL;
    *site = found;
    site->module->record->has_hooks = true;
    return put_site(site);
}

static void note_namesakes(const struct site *site) {
    struct function *other = function_find(site->hook_argument, modules_epoch());
    if (!other || other == site->function || site->rule.start != site->function->address) return;
    STORE(other->has_namesake, true);
    STORE(site->function->has_namesake, true);
}

static struct site *examine_site(uintptr_t pc, uintptr_t function) {
    struct site found = {.pc = pc, .hook_argument = function, .module = module_at(pc)};
    if (!found.module) return NULL;
    if (function != FENTRY_FUNCTION) {
        found.rule = frame_rule_at(found.module->unwind_table, pc);
        struct site *site = find_or_add_site(found, interposition_undo(found.module, function));
        if (!site) return NULL;
        note_namesakes(site);
        if (site->rule.start && site->rule.start != site->function->address) {
            STORE(site->function->record->inlined, true);
        }
        return site;
    }
    found.rule = fentry_site_rule(found.module->unwind_table, pc);
    return find_or_add_site(found, fentry_site_function(&found.rule, pc));
}

struct site *site_resolve(uintptr_t pc, uintptr_t function_address) {
    uint64_t epoch = modules_epoch();
    struct site *site = site_find(pc, function_address, epoch);
    if (site) return site;
    LOCK();
    site = examine_site(pc, function_address);
    if (!site) return NULL;
    PUBLISH(site->epoch, epoch);
    return site;
}

void sites_forget(void) {
    if (settings.throttle && functions->count) inherited[fork_count++ % ANCESTOR_LIMIT] = functions;
    functions = sites = shelved_functions = shelved_sites = &hash_table_empty;
    interposition_forget();
    entrances_forget();
}
