// What a report should show of a profile: which parts, which rows or edges, and in what order.
#ifndef CALLPROF_VIEW_H
#define CALLPROF_VIEW_H

#include "report/model/table.h"

// All zeros is the whole profile as one table, sorted by cumtime.
struct view {
    struct scope scope;
    bool each;     // a table for each part of the scope's kind, in place of the one at its index
    bool by_rank;  // the whole profile as a rank_table
    enum sort_column sort;
    uint32_t top;       // at most this many rows in each table; 0 for all
    const char *match;  // only functions whose name holds this, in any letter case; may be NULL
    // FUNC patterns; each list ends with NULL, or is NULL.
    const char *const *callers_of, *const *callees_of, *const *lines_of, *const *slowest_of;
};

// Fails, and says how to make some, if the profile has no sections.
bool view_check_sections(const struct profile *profile, GError **error);

// Narrows the view to the section of this name. The error suggests near names.
bool view_select_section(struct view *view, const struct profile *profile, const char *name,
                         GError **error);

// Checks that each FUNC of the view names a function. The error suggests near names.
bool view_check_funcs(const struct view *view, const struct profile *profile, GError **error);

// Whether the view asks for callers or callees, and not for function rows.
bool view_shows_edges(const struct view *view);

// True of every function if the view has no `lines_of`.
bool view_shows_lines_of(const struct view *view, const struct profile *profile, uint32_t id);

// Fails, and says how to get them, if the profile cannot have times by line.
bool view_check_lines(const struct profile *profile, GError **error);

// True of every function if the view has no `slowest_of`.
bool view_shows_slowest_of(const struct view *view, const struct profile *profile, uint32_t id);

// These fail, and say why, if the profile has no slowest calls or no timeline.
bool view_check_slowest(const struct profile *profile, GError **error);
bool view_check_timeline(const struct profile *profile, GError **error);

uint32_t view_table_count(const struct view *view, const struct profile *profile);

// The view's table number `index`, with its rows matched and sorted. It is not cut to `top`, so
// that a report can say how many rows it left out; view_limit gives the number to show.
struct table *view_table(const struct view *view, const struct profile *profile, uint32_t index);
guint view_limit(const struct view *view, guint count);

// A new, sorted array of the struct edge that the view asks for, or of all when it names no FUNC.
// `match` applies to the far end of an edge: the caller of a FUNC, or its callee.
GArray *view_edges(const struct view *view, const struct table *table);

#endif
