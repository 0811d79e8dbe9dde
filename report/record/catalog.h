// Turns a record's numbers for functions and edges into the profile's functions, naming each the
// first time that it is asked for.
#ifndef CALLPROF_CATALOG_H
#define CALLPROF_CATALOG_H

#include "report/model/profile.h"
#include "report/record/record_file.h"
#include "symbolizer/symbolizer.h"

struct catalog;

// Make it after copying whatever refers to it, since a live process keeps adding to both.
// The modules' paths lie under `root`, unless that is NULL.
struct catalog *catalog_new(struct record_file *file, const char *root,
                            struct symbolizer *symbolizer, struct profile *profile);
void catalog_free(struct catalog *catalog);

typedef struct catalog Catalog;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalog, catalog_free)

// The profile's id. A number that the record lacks marks it as damaged, and gives NO_FUNCTION.
uint32_t catalog_function(struct catalog *catalog, uint32_t number);

// The same for the function that starts at `offset` in a module, whether or not it has hooks.
uint32_t catalog_function_at(struct catalog *catalog, uint32_t module, uint64_t offset);

// These two give NULL, and mark the record as damaged, for a number that it lacks.
struct symbolizer_module *catalog_module(struct catalog *catalog, uint32_t number);
const struct symbol *catalog_symbol(struct catalog *catalog, uint32_t function);

// A new array that has, at each function's number, the lowest number (uint32_t) of those that share
// its row because they are clones. NULL if no two do.
GArray *catalog_originals(struct catalog *catalog);

// The numbers of an edge's caller and callee; 0 if there is no such edge.
struct record_edge catalog_record_edge(const struct catalog *catalog, uint32_t number);

// If `number` is an entrance from an OpenMP region, the region's id; otherwise NO_FUNCTION.
uint32_t catalog_region(struct catalog *catalog, uint32_t number);

// Whether the callee of an edge has hooks in a copy that was inlined.
bool catalog_callee_was_inlined(const struct catalog *catalog, uint32_t edge);

uint32_t catalog_edge_count(const struct catalog *catalog);

// An edge with its caller and callee filled in. Its `via` goes into the profile.
struct edge catalog_edge(struct catalog *catalog, uint32_t number);

// Whether that edge's caller is an OpenMP region, which has no hooks and so no edge of its own.
bool catalog_edge_is_from_region(struct catalog *catalog, uint32_t number);

// Warns of the modules whose functions lack names or lines.
void catalog_warn(struct catalog *catalog);

// A file as the symbolizer wants it described; the result points into the arguments.
struct module_identity catalog_identity(const char *path, const struct record_file_identity *file);

#endif
