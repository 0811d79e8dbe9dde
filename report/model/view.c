// Selects the tables, rows and edges that a report shows.
#include "report/model/view.h"

#include <string.h>

#include "report/base/error.h"
#include "report/model/clocks.h"
#include "report/model/doubts.h"
#include "report/model/match.h"
#include "report/model/slow_calls.h"

static bool fail_unknown(GError **error, const char *kind, const char *name, GPtrArray *known) {
    g_autofree char *near = near_names(name, (const char *const *)known->pdata, known->len);
    if (!near) return fail(error, "the profile has no %s named '%s'", kind, name);
    return fail(error, "the profile has no %s named '%s'; did you mean %s?", kind, name, near);
}

bool view_check_sections(const struct profile *profile, GError **error) {
    return profile->sections->len > 0 ||
           fail(error,
                "the profile has no sections; make them with callprof_section_begin or "
                "`callprof run --section FUNC`");
}

bool view_select_section(struct view *view, const struct profile *profile, const char *name,
                         GError **error) {
    g_autofree char *wanted = text_make_valid(name);
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (guint i = 0; i < profile->sections->len; i++) {
        const char *candidate = profile_section(profile, i)->name;
        if (g_str_equal(candidate, wanted)) {
            view->scope = (struct scope){SCOPE_SECTION, i};
            return true;
        }
        g_ptr_array_add(known, (char *)candidate);
    }
    return view_check_sections(profile, error) && fail_unknown(error, "section", wanted, known);
}

static bool is_named(const struct profile *profile, uint32_t id, const char *pattern) {
    const struct function *function = profile_function(profile, id);
    g_autofree char *valid = g_utf8_validate(pattern, -1, NULL) ? NULL : text_make_valid(pattern);
    return id != NO_FUNCTION &&
           func_matches(valid ? valid : pattern, function->func, function->signature);
}

static bool is_named_by_any(const struct profile *profile, uint32_t id,
                            const char *const *patterns) {
    for (; patterns && *patterns; patterns++) {
        if (is_named(profile, id, *patterns)) return true;
    }
    return false;
}

static bool check_func(const struct profile *profile, const char *pattern, GError **error) {
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (uint32_t id = 1; id < profile->functions->len; id++) {
        if (is_named(profile, id, pattern)) return true;
        g_ptr_array_add(known, (char *)profile_function(profile, id)->func);
    }
    return fail_unknown(error, "function", pattern, known);
}

static bool check_funcs(const struct profile *profile, const char *const *patterns,
                        GError **error) {
    for (; patterns && *patterns; patterns++) {
        if (!check_func(profile, *patterns, error)) return false;
    }
    return true;
}

bool view_check_funcs(const struct view *view, const struct profile *profile, GError **error) {
    return check_funcs(profile, view->callers_of, error) &&
           check_funcs(profile, view->callees_of, error) &&
           check_funcs(profile, view->lines_of, error) &&
           check_funcs(profile, view->slowest_of, error);
}

bool view_shows_lines_of(const struct view *view, const struct profile *profile, uint32_t id) {
    return !view->lines_of || is_named_by_any(profile, id, view->lines_of);
}

bool view_check_lines(const struct profile *profile, GError **error) {
    return profile->lines->len > 0 || run_is_fast(&profile->run) ||
           fail(error, "the profile has no times by line; take one with `callprof run --fast`");
}

bool view_shows_slowest_of(const struct view *view, const struct profile *profile, uint32_t id) {
    return !view->slowest_of || is_named_by_any(profile, id, view->slowest_of);
}

static bool fail_without_single_calls(const struct profile *profile, const char *what,
                                      GError **error) {
    const struct clock *clock = clock_named(profile->run.clock);
    if (clock->hooks_only_count || clock->is_sampled) {
        return fail(error,
                    "the profile has no %s, as %s does not time single calls; run without it", what,
                    clock->is_sampled ? "--clock sampled" : "--fast");
    }
    if (profile_has_lengths(profile) && !(clock->abilities & SEES_WAITING)) {
        return fail(error,
                    "the profile has no %s, as CPU time is no common axis; run without --clock cpu",
                    what);
    }
    return fail(error, "the profile has no %s, as %s; take it again with `callprof run`", what,
                clock->option ? "the callprof that took it did not keep any"
                              : "none of the runs in it kept any");
}

bool view_check_slowest(const struct profile *profile, GError **error) {
    return profile_has_lengths(profile) ||
           fail_without_single_calls(profile, "slowest calls", error);
}

bool view_check_timeline(const struct profile *profile, GError **error) {
    return profile_timeline_least_ns(profile) > 0 ||
           fail_without_single_calls(profile, "timeline", error);
}

bool view_shows_edges(const struct view *view) {
    return view->callers_of || view->callees_of;
}

uint32_t view_table_count(const struct view *view, const struct profile *profile) {
    return view->each ? scope_count(profile, view->scope.kind) : 1;
}

// The view's `match` in the form that is searched for; NULL when it has none.
static char *fold_match(const struct view *view) {
    if (!view->match) return NULL;
    g_autofree char *valid = text_make_valid(view->match);
    return g_utf8_casefold(valid, -1);
}

static bool holds_folded(const char *text, const char *folded_part) {
    if (g_str_is_ascii(text)) return strcasestr(text, folded_part);
    g_autofree char *folded = g_utf8_casefold(text, -1);
    return strstr(folded, folded_part);
}

static bool passes_match(const struct profile *profile, uint32_t id, const char *folded_match) {
    const struct function *function = profile_function(profile, id);
    return !folded_match || holds_folded(function->func, folded_match) ||
           holds_folded(function->signature, folded_match);
}

struct table *view_table(const struct view *view, const struct profile *profile, uint32_t index) {
    struct scope scope = {view->scope.kind, view->each ? index : view->scope.index};
    struct table *table = table_new(profile, scope);
    g_autofree char *match = fold_match(view);
    guint kept = 0;
    for (guint i = 0; i < table->rows->len; i++) {
        if (passes_match(profile, table_row(table, i)->function, match)) {
            g_array_index(table->rows, struct row, kept++) = *table_row(table, i);
        }
    }
    g_array_set_size(table->rows, kept);
    table_sort(table, view->sort);
    return table;
}

guint view_limit(const struct view *view, guint count) {
    return view->top ? MIN(view->top, count) : count;
}

static bool shows_edge(const struct view *view, const struct profile *profile,
                       const struct edge *edge, const char *match) {
    if (!view_shows_edges(view)) return passes_match(profile, edge->callee, match);
    return (is_named_by_any(profile, edge->callee, view->callers_of) &&
            passes_match(profile, edge->caller, match)) ||
           (is_named_by_any(profile, edge->caller, view->callees_of) &&
            passes_match(profile, edge->callee, match));
}

GArray *view_edges(const struct view *view, const struct table *table) {
    g_autofree char *match = fold_match(view);
    GArray *edges = g_array_new(FALSE, FALSE, sizeof(struct edge));
    for (guint i = 0; i < table->edges->len; i++) {
        const struct edge *edge = &g_array_index(table->edges, struct edge, i);
        if (shows_edge(view, table->profile, edge, match)) g_array_append_vals(edges, edge, 1);
    }
    edges_sort(edges, table->profile, view->sort, view->callers_of && !view->callees_of);
    return edges;
}
