// Each thread's tables of links, edges and functions, and the process's table of edges.
#include "preload/tables/links.h"

#include "preload/process/record.h"
#include "preload/system/guard.h"
#include "preload/system/memory.h"
#include "preload/tables/entrances.h"
#include "preload/tables/shelf.h"
#include "preload/tables/thread.h"

// Serves both the process's table, which gives the id, and a thread's, which gives the tallies.
struct edge_entry {
    uint32_t caller, callee;
    uint32_t id;
    struct record_thread_edge *tallies;
};

// What a link leads to before its first call: the child of no node.
static struct record_path no_path = {.parent = &no_path};
static struct function no_function;
static const struct site root_site = {.function = &no_function};
struct link root_link = {.site = &root_site};

static struct hash_table *process_edges = &hash_table_empty;

static uint32_t hash_of_link(const void *entry) {
    const struct link *link = entry;
    return link_hash(link->pc, link->return_address, link->caller);
}

static uint32_t hash_of_shelved_link(const void *entry) {
    const struct link *link = entry;
    return link_hash((uintptr_t)link->site, link->return_address, link->caller);
}

static bool links_are_rivals(const void *one, const void *other) {
    const struct link *first = one, *second = other;
    return first->pc == second->pc && first->return_address == second->return_address &&
           first->caller == second->caller && first->site->module != second->site->module;
}

static struct link *put_link(struct link *link) {
    static const struct shelf_rules rules = {hash_of_link, hash_of_shelved_link, links_are_rivals};
    shelf_displace(thread.links, &thread.tables->shelved_links, &rules, link);
    return link;
}

static uint32_t hash_of_edge(const void *entry) {
    const struct edge_entry *edge = entry;
    return hash_pair(edge->caller, edge->callee);
}

static uint32_t hash_of_function(const void *entry) {
    return hash_word(((const struct thread_function *)entry)->function->id);
}

static struct edge_entry *find_edge(const struct hash_table *table, uint32_t caller,
                                    uint32_t callee) {
    struct edge_entry *edge;
    HASH_TABLE_SEARCH(edge, table, hash_pair(caller, callee)) {
        if (edge->caller == caller && edge->callee == callee) return edge;
    }
    return NULL;
}

// Everything that can fail is done here, so that no list gets an item that its table lacks.
static struct edge_entry *prepare_edge(struct hash_table **table, uint32_t caller,
                                       uint32_t callee) {
    struct edge_entry *edge =
        hash_table_reserve(table, hash_of_edge) ? memory_allocate(sizeof *edge) : NULL;
    if (edge) *edge = (struct edge_entry){.caller = caller, .callee = callee};
    return edge;
}

static uint32_t resolve_edge_id(uint32_t caller, uint32_t callee, struct record_edge **new_edge) {
    LOCK();
    struct edge_entry *edge = find_edge(process_edges, caller, callee);
    if (edge) return edge->id;
    struct record_edge *entry = record_list_next(&record->edges, sizeof *entry);
    edge = entry ? prepare_edge(&process_edges, caller, callee) : NULL;
    if (!edge) return 0;
    *entry = (struct record_edge){.caller = caller, .callee = callee};
    *new_edge = entry;
    edge->id = record_list_commit(&record->edges);
    hash_table_insert(process_edges, hash_of_edge(edge), edge);
    return edge->id;
}

static struct record_thread_edge *resolve_tallies(uint32_t caller, uint32_t callee,
                                                  struct record_edge **new_edge) {
    struct thread_tables *tables = thread.tables;
    struct edge_entry *edge = find_edge(tables->edges, caller, callee);
    if (edge) return edge->tallies;
    uint32_t id = resolve_edge_id(caller, callee, new_edge);
    struct record_thread_edge *entry =
        id ? record_list_next(&thread.record->edges, sizeof *entry) : NULL;
    edge = entry ? prepare_edge(&tables->edges, caller, callee) : NULL;
    if (!edge) return NULL;
    entry->edge = id;
    edge->tallies = entry;
    record_list_commit(&thread.record->edges);
    hash_table_insert(tables->edges, hash_of_edge(edge), edge);
    return entry;
}

static struct thread_function *resolve_callee(struct function *function) {
    struct thread_tables *tables = thread.tables;
    struct thread_function *callee;
    HASH_TABLE_SEARCH(callee, tables->functions, hash_word(function->id)) {
        if (callee->function == function) return callee;
    }
    if (!hash_table_reserve(&tables->functions, hash_of_function)) return NULL;
    callee = memory_allocate(sizeof *callee);
    if (!callee) return NULL;
    callee->function = function;
    hash_table_insert(tables->functions, hash_of_function(callee), callee);
    return callee;
}

static struct link *search(const struct hash_table *table, uint32_t hash, const struct site *caller,
                           const struct site *site, uintptr_t return_address) {
    struct link *link;
    HASH_TABLE_SEARCH(link, table, hash) {
        if (link->site == site && link->return_address == return_address && link->caller == caller)
            break;
    }
    return link;
}

struct link *link_find(const struct site *caller, const struct site *site,
                       uintptr_t return_address) {
    return search(LOAD(thread.links), link_hash(site->pc, return_address, caller), caller, site,
                  return_address);
}

struct link *link_resolve(const struct site *caller, const struct site *site,
                          uintptr_t return_address, struct record_edge **new_edge) {
    struct link *link = link_find(caller, site, return_address);
    if (link) return link;
    if (!hash_table_reserve(&thread.tables->links, hash_of_link)) return NULL;
    thread.links = thread.tables->links;
    link = search(thread.tables->shelved_links, link_hash((uintptr_t)site, return_address, caller),
                  caller, site, return_address);
    if (link) return put_link(link);

    struct thread_function *callee = resolve_callee(site->function);
    uint32_t id =
        caller == &root_site ? entrance_resolve(site, return_address) : site->function->id;
    struct record_thread_edge *edge =
        callee ? resolve_tallies(caller->function->id, id, new_edge) : NULL;
    link = edge ? memory_allocate(sizeof *link) : NULL;
    if (!link) return NULL;
    *link = (struct link){
        .pc = site->pc,
        .return_address = return_address,
        .function = site->hook_argument,
        .caller = caller,
        .checked_gap = UINT64_MAX,  // odd, as no real one is
        .frame_offset = site->rule.offset,
        .fp_mask = site->rule.base == FRAME_FROM_FP ? UINTPTR_MAX : 0,
        .function_id = id,
        .site = site,
        .edge = edge,
        .callee = callee,
        .path = &no_path,
    };
    thread_note_name();
    return put_link(link);
}

void links_forget(void) {
    process_edges = &hash_table_empty;
}
