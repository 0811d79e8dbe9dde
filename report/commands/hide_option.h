// `--hide TEXT`, as `report` and `diff` take it.
#ifndef CALLPROF_HIDE_OPTION_H
#define CALLPROF_HIDE_OPTION_H

#include "report/model/view.h"

#define HIDE_OPTION_HELP "Fold a name prefix, library or file into its callers"

// In these, `texts` is NULL when the option was not given.

bool hide_option_check(GStrv texts, GError **error);

// Fails if the view asks for the callers or callees of a function that would be hidden.
bool hide_option_check_view(GStrv texts, const struct view *view, const struct profile *profile,
                            GError **error);

// Hides in each profile. Prints a notice for a TEXT that matches in none, and for an estimate.
void hide_option_apply(GStrv texts, struct profile *const *profiles, size_t count);

#endif
