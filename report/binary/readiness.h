// Judges whether a binary and its libraries can be profiled, and what to do if not.
#ifndef CALLPROF_READINESS_H
#define CALLPROF_READINESS_H

#include "report/binary/dependencies.h"
#include "symbolizer/symbolizer.h"

// Why a file that was given the flags has no entry hooks.
#define GPROF_CAUSE "clang's -pg takes their place, so compile without -pg"

struct checked_file {
    const struct dependency *dependency;
    bool instrumented, has_debug_info;
    bool has_plain_parts;  // some of what was linked into it has no hooks
};

struct readiness {
    GPtrArray *dependencies;  // struct dependency *
    GArray *files;            // struct checked_file, one for each; the binary itself is first
    GPtrArray *obstacles;     // char *: sentences on what prevents any profile
    GPtrArray *advice;        // char *: sentences on what would make the profile better
    GPtrArray *hazards;       // char *: sentences on what may crash the program
    guint instrumented;       // how many of the files are
};

// NULL when `path` is not a usable binary.
struct readiness *readiness_assess(const char *path, struct symbolizer *symbolizer, GError **error);
void readiness_free(struct readiness *readiness);

typedef struct readiness Readiness;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Readiness, readiness_free)

#endif
