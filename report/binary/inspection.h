// What an ELF file says about whether it can be profiled. Nothing is run.
#ifndef CALLPROF_INSPECTION_H
#define CALLPROF_INSPECTION_H

#include <glib.h>
#include <stdbool.h>

enum binary_kind { BINARY_PROGRAM, BINARY_LIBRARY, BINARY_OBJECT };

// Files can be loaded together only when all of this is equal.
struct architecture {
    unsigned machine, word_class, byte_order;
};

struct inspection {
    char *path;       // as it was given
    char *real_path;  // absolute, with symbolic links resolved
    enum binary_kind kind;
    struct architecture architecture;
    bool is_static;
    bool calls_hooks;      // it imports the entry hook, or calls gcc's stubs
    bool calls_gcc_stubs;  // it has gcc's hooks after inlining
    bool calls_exit_hook;
    bool defines_hooks;  // it has its own; a program's come before the preloaded ones
    bool is_bytecode;    // an object for gcc's link-time optimisation, whose calls cannot be seen
    bool changes_user;   // set-user-ID or set-group-ID, or has file capabilities
    bool is_privileged;  // and that takes effect for this user, so the loader ignores LD_PRELOAD
    // What it asks of the loader. Each text may be NULL.
    char *interpreter, *soname, *rpath, *runpath;
    GPtrArray *needed;  // char *
    bool skips_system_folders;
};

// NULL unless `path` is an undamaged ELF program, library or object file. The error says what it is
// instead.
struct inspection *inspect_binary(const char *path, GError **error);
void inspection_free(struct inspection *inspection);

typedef struct inspection Inspection;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inspection, inspection_free)

bool architecture_equal(struct architecture one, struct architecture other);
// `64-bit AArch64`. The caller frees it.
char *architecture_name(struct architecture architecture);

#endif
