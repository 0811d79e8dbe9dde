// Says which functions, and which source line, a site in the code stands for.
#ifndef CALLPROF_MEANING_H
#define CALLPROF_MEANING_H

#include "report/model/profile.h"
#include "report/sampling/code_files.h"

enum code_role {
    CODE_OF_PROGRAM,
    CODE_OF_RUNTIME,  // the C library, the loader, the vDSO, and others that wait for their callers
    CODE_OF_HOOKS,    // libcallprof.so, and the stubs that lead there
    CODE_OF_PASSAGE,  // stubs and wrappers, whose time is their callers'
};

struct meaning {
    enum code_role role;
    bool starts_threads;  // or programs; it is the C library's, even if that is linked statically
    bool has_line;        // the next two have been looked up
    const char *file;
    uint32_t line;
    uint32_t count;        // 0 for hooks and passages
    uint32_t functions[];  // innermost first: those inlined there, and then the one around them
};

// What a meaning would say, for a function of which the hooks tell.
bool function_is_runtime(const struct function *function);
bool function_starts_threads(const struct function *function);

// The rows that stand for no function.
enum marked_row { ROW_KERNEL, ROW_CUT_STACK, ROW_UNKNOWN, MARKED_ROWS };

struct namer {
    struct profile *names;  // holds nothing but the functions that the ids here refer to
    struct symbolizer *symbolizer;
    // The rest is private.
    GHashTable *modules;  // by struct symbolizer_module
    GHashTable *by_file;  // the same, by struct code_file
    GHashTable *inlined;  // the ids of inlined functions that have hooks, by their origins
    GPtrArray *meanings;
    uint32_t marked_rows[MARKED_ROWS];
};

struct namer *namer_new(struct symbolizer *symbolizer);
void namer_free(struct namer *namer);

// Says that the hook call which returns to `hook_offset` in `host` lies in an inlined copy of the
// function at `offset` in `owner`. Such a function has counts, so it needs times of its own.
void namer_note_inlined_hook(struct namer *namer, const struct module_identity *host,
                             uint64_t hook_offset, const struct module_identity *owner,
                             uint64_t offset);

// The result belongs to the namer, and is worked out once.
const struct meaning *namer_meaning(struct namer *namer, struct code_site *site);
// The same, with its file and line.
const struct meaning *namer_meaning_with_line(struct namer *namer, struct code_site *site);

uint32_t namer_marked_row(struct namer *namer, enum marked_row row);

// Warns that this file's functions lack names or lines, if they do.
void namer_warn(struct namer *namer, const struct code_file *file, struct profile *profile);

#endif
