// Decides which functions a stretch's time belongs to.
#ifndef CALLPROF_CHAIN_H
#define CALLPROF_CHAIN_H

#include "report/sampling/meaning.h"
#include "report/sampling/stretch.h"

struct chain {
    GArray *functions;  // uint32_t, outermost first; the time is the last one's self time
    // Where the last one was; NULL if that is a marked row.
    const struct code_site *site;
    bool is_overhead;  // it lies inside the hooks, and nothing else here is set
    bool is_cut;
};

// Fills in `chain`, whose array is reused.
void chain_find(struct chain *chain, const struct stretch *stretch, struct namer *namer);

#endif
