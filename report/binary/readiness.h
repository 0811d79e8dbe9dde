// Judges whether a binary and its libraries can be profiled, and what to do if not.
#ifndef CALLPROF_READINESS_H
#define CALLPROF_READINESS_H

#include "report/binary/dependencies.h"
#include "symbolizer/symbolizer.h"

// Why a file that was given the flags has no entry hooks.
#define GPROF_CAUSE "clang's -pg takes their place, so compile without -pg"

#define FLAGS_ADVICE "the flags that 'callprof flags --after-inlining' prints"

// Follows the name of a file that has gcc_options' lost_hooks_at_link.
#define LINK_CAUSE                                                                             \
    "was compiled with -flto but linked without callprof's flags, so that code has no hooks; " \
    "add " FLAGS_ADVICE " to the link too (LDFLAGS, or Meson's c_link_args)"

struct checked_file {
    const struct dependency *dependency;
    bool instrumented, has_debug_info;
    bool has_plain_parts;  // some of what was linked into it has no hooks
    bool lost_hooks_at_link;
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
