// The ELF files that the process's code came from, and dlclose, after which addresses get reused.
#include "preload/tables/modules.h"

#include <string.h>

#include "preload/process/record.h"
#include "preload/shared/processor.h"
#include "preload/system/control.h"
#include "preload/system/hash_table.h"
#include "preload/system/memory.h"
#include "preload/tables/module_file.h"

// Which module the loader had at an address in one epoch.
struct placement {
    const void *start;
    uint64_t epoch;
    struct module *module;
};

static struct hash_table *modules = &hash_table_empty;
static struct hash_table *placements = &hash_table_empty;

uint64_t modules_epoch(void) {
    uint64_t epoch = __atomic_load_n(&control.epoch, __ATOMIC_SEQ_CST);
    return __atomic_load_n(&control.unloading, __ATOMIC_SEQ_CST) ? 0 : epoch;
}

static bool same_file_and_place(const struct record_module *one,
                                const struct record_module *other) {
    return memcmp(one, other, offsetof(struct record_module, path)) == 0 &&
           memcmp(one->path, other->path, strlen(other->path) + 1) == 0;
}

uint32_t module_path_hash(const struct record_module *description) {
    uint64_t digest = 0;
    for (const char *rest = description->path; *rest; rest++)
        digest = hash_scramble(digest + *rest);
    return hash_word(digest);
}

static uint32_t hash_of_description(const struct record_module *description) {
    const struct record_file_identity *file = &description->identity;
    uint64_t digest = hash_scramble(description->bias + file->size) + file->modified_ns;
    for (size_t i = 0; i < file->build_id_size; i++)
        digest = hash_scramble(digest + file->build_id[i]);
    return hash_word(digest + module_path_hash(description));
}

static uint32_t hash_of_module(const void *module) {
    return hash_of_description(((const struct module *)module)->record);
}

static uint32_t hash_of_placement(const void *placement) {
    return hash_word((uintptr_t)((const struct placement *)placement)->start);
}

static struct module *add_module(const struct record_module *description) {
    if (!hash_table_reserve(&modules, hash_of_module)) return NULL;
    size_t path_size = strlen(description->path) + 1;
    struct module *module = memory_allocate(sizeof *module);
    char *path = module ? record_allocate(path_size) : NULL;
    struct record_module *entry = path ? record_list_next(&record->modules, sizeof *entry) : NULL;
    if (!entry) return NULL;
    memcpy(entry, description, sizeof *entry);
    entry->path = memcpy(path, description->path, path_size);
    module->id = record_list_commit(&record->modules);
    module->record = entry;
    hash_table_insert(modules, hash_of_module(module), module);
    return module;
}

// A library that comes back to its old place is the same module again, which keeps the tables from
// growing with every reload.
static struct module *identify(const struct dl_find_object *object) {
    static char path[RECORD_PATH_SIZE];
    struct record_module description;
    if (object->dlfo_link_map) {
        module_file_describe(object, &description, path);
    } else {
        memset(&description, 0, sizeof description);
        description.path = "";
    }
    struct module *module;
    HASH_TABLE_SEARCH(module, modules, hash_of_description(&description)) {
        if (same_file_and_place(module->record, &description)) return module;
    }
    return add_module(&description);
}

static struct placement *placement_at(const void *start) {
    struct placement *placement;
    HASH_TABLE_SEARCH(placement, placements, hash_word((uintptr_t)start)) {
        if (placement->start == start) return placement;
    }
    if (!hash_table_reserve(&placements, hash_of_placement)) return NULL;
    placement = memory_allocate(sizeof *placement);
    if (!placement) return NULL;
    placement->start = start;
    hash_table_insert(placements, hash_of_placement(placement), placement);
    return placement;
}

struct module *module_at(uintptr_t address) {
    uint64_t epoch = modules_epoch();
    struct dl_find_object object;
    if (_dl_find_object((void *)address, &object) != 0) memset(&object, 0, sizeof object);
    struct placement *placement = placement_at(object.dlfo_map_start);
    if (!placement) return NULL;
    if (epoch && placement->epoch == epoch) return placement->module;
    struct module *module = identify(&object);
    if (!module) return NULL;
    module->link_map = object.dlfo_link_map;
    module->unwind_table = object.dlfo_eh_frame;
    placement->module = module;
    placement->epoch = epoch;
    return module;
}

void modules_forget(void) {
    modules = placements = &hash_table_empty;
}

// Another thread can load a library into the freed addresses before dlclose returns, so the caches
// stay off until it has. (dlopen is left alone: a wrapper would hide the caller's RUNPATH from it.)
EXPORT int dlclose(void *handle) {
    int (*next_dlclose)(void *) = dlsym(RTLD_NEXT, "dlclose");
    if (!LOAD(control.epoch)) return next_dlclose(handle);  // a fork that has yet to be noticed
    __atomic_fetch_add(&control.unloading, 1, __ATOMIC_SEQ_CST);
    control_new_epoch();
    int result = next_dlclose(handle);
    // It is 0 in the child of a destructor that forked.
    if (LOAD(control.unloading)) {
        control_new_epoch();
        __atomic_fetch_sub(&control.unloading, 1, __ATOMIC_SEQ_CST);
    }
    return result;
}
