// States a call's addresses as offsets in modules, which still mean something after a dlclose.
#include "preload/counting/places.h"

#include "preload/process/record.h"
#include "preload/system/guard.h"
#include "preload/system/hook_symbols.h"
#include "preload/system/memory.h"
#include "preload/unwind/unwind_entry.h"

struct place {
    const struct site *site;
    const struct module *return_module;
    uintptr_t return_address;
    uint32_t edge;
};

static struct hash_table *places = &hash_table_empty;
static bool has_inlined_hooks, had_them_at_fork;

static uint32_t hash_of_place(const void *entry) {
    const struct place *place = entry;
    return hash_pair((uintptr_t)place->site + place->return_module->id, place->return_address);
}

static uint64_t start_before(const struct module *module, uintptr_t return_address) {
    struct unwind_entry entry;
    if (!unwind_entry_find(module->unwind_table, return_address - 1, &entry)) return 0;
    return entry.start - module->record->bias;
}

static struct record_call_place describe(const struct place *place) {
    const struct site *site = place->site;
    bool may_be_inlined = site->hook_argument != FENTRY_FUNCTION;
    return (struct record_call_place){
        .hook_offset = site->pc - site->module->record->bias,
        .return_offset = place->return_address - place->return_module->record->bias,
        .hook_start = start_before(site->module, site->pc),
        .return_start = start_before(place->return_module, place->return_address),
        .hook_module = site->module->id,
        .return_module = place->return_module->id,
        .may_be_inlined = may_be_inlined,
        .seems_inlined =
            may_be_inlined && site->rule.start && site->rule.start != site->function->address,
    };
}

static uint32_t add_place(struct place wanted) {
    if (!hash_table_reserve(&places, hash_of_place)) return 0;
    struct place *place = memory_allocate(sizeof *place);
    struct record_call_place *entry = place ? record_allocate(sizeof *entry) : NULL;
    struct record_edge *edge = entry ? record_list_next(&record->edges, sizeof *edge) : NULL;
    if (!edge) return 0;
    *place = wanted;
    *entry = describe(place);
    has_inlined_hooks |= entry->seems_inlined;
    record->inherits_inlined_calls = had_them_at_fork;
    *edge = (struct record_edge){.callee = place->site->function->id, .place = entry};
    place->edge = record_list_commit(&record->edges);
    hash_table_insert(places, hash_of_place(place), place);
    return place->edge;
}

uint32_t place_resolve(const struct hook_call *call) {
    LOCK();
    uintptr_t return_address = call->return_address;
    struct place wanted = {site_resolve(call->pc, call->function), module_at(return_address),
                           return_address, 0};
    if (!wanted.site || !wanted.return_module) return 0;
    const struct place *place;
    HASH_TABLE_SEARCH(place, places, hash_of_place(&wanted)) {
        if (place->site == wanted.site && place->return_module == wanted.return_module &&
            place->return_address == return_address) {
            return place->edge;
        }
    }
    return add_place(wanted);
}

void places_forget(void) {
    places = &hash_table_empty;
    had_them_at_fork = has_inlined_hooks;
}
