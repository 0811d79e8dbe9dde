// Spreads the self time of stacks over the lines of their last function.
//
// A profile knows time by stack and time by line, but not by both. Each stack gets the lines in
// about the function's proportions, in such a way that every stack and every line keeps its total.
#ifndef CALLPROF_LINE_SHARES_H
#define CALLPROF_LINE_SHARES_H

#include "report/model/profile.h"

#define NO_LINE UINT32_MAX

struct line_share {
    uint32_t line;  // an index into the profile's lines, or NO_LINE
    uint64_t time_ns;
};

struct line_shares *line_shares_new(const struct profile *profile);
void line_shares_free(struct line_shares *shares);

typedef struct line_shares LineShares;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LineShares, line_shares_free)

// At least one struct line_share, which add up to `time_ns`. Valid until the next call.
const GArray *line_shares_take(struct line_shares *shares, uint32_t function, uint64_t time_ns);

#endif
