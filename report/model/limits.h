// The limits on what a profile holds. docs/limits.md lists them.
#ifndef CALLPROF_LIMITS_H
#define CALLPROF_LIMITS_H

#include "report/model/profile.h"

// In bytes. profile_text takes the middle out of a longer text, and profile.db may hold none.
enum { LONGEST_TEXT = 1 << 20 };

// Checks that the calls and times of the threads from `first_thread` on can be summed and stored.
// The message names the limit, but no file.
bool limits_check_totals(const struct profile *profile, uint32_t first_thread, GError **error);

// The same for any array of struct edge, before they are combined.
bool limits_check_edges(const GArray *edges, GError **error);

#endif
