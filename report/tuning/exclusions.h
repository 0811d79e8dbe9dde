// Turns hook costs into gcc's two exclusion lists, whose entries match as substrings.
#ifndef CALLPROF_EXCLUSIONS_H
#define CALLPROF_EXCLUSIONS_H

#include "report/tuning/hook_costs.h"

// Linux allows 128 KiB for one argument, and Make passes a whole command to the shell as one.
enum { EXCLUSIONS_MOST_BYTES = 32 * 1024 };

enum fate {
    FATE_KEPT,
    FATE_EXCLUDED,
    FATE_TAKEN_BESIDES,  // worth keeping, but an entry meant for another function matches it
    // Hot and short, but still hooked:
    FATE_UNNAMEABLE,  // no safe entry matches it
    FATE_SPARED,      // its entry would also take something that matters more
    FATE_NO_ROOM,     // the lists are full
};

struct exclusions {
    GPtrArray *names, *files;  // char *: sorted, safe unquoted, and none holds another
    enum fate *fates;          // one for each hook cost
};

struct exclusions *exclusions_choose(const GArray *costs);
void exclusions_free(struct exclusions *exclusions);

typedef struct exclusions Exclusions;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Exclusions, exclusions_free)

// A new text with gcc's flags, each after a space; empty when both lists are.
char *exclusions_flags(const struct exclusions *exclusions);

#endif
