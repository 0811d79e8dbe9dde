// Traces a function's rise back to where it began. docs/diff.md states the rules.
#ifndef CALLPROF_COMPARE_BLAME_H
#define CALLPROF_COMPARE_BLAME_H

#include "report/compare/difference.h"

struct cause {
    // The function whose rise follows from no other's. It may be the one that was asked about.
    const struct change *origin;
    // The caller's calls of it that are to blame, from caller_changes_new. NULL when its calls do
    // not explain its rise, or nothing is known of them.
    const struct change *calls;
};

// `difference` must outlive the result.
struct blame *blame_new(const struct difference *difference);
void blame_free(struct blame *blame);

typedef struct blame Blame;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Blame, blame_free)

// Of the rise in the difference's metric. The results of these two last as long as `blame`.
struct cause blame_find_cause(struct blame *blame, const struct change *function);

// The pair of `function` and that caller under which `measure` rose most. NULL if it rose in none.
const struct change *blame_main_caller(const struct blame *blame, const struct change *function,
                                       enum measure measure);

#endif
