// The parameters of -L: their combinations, and their places in a command's words.
#ifndef CALLPROF_SWEEP_H
#define CALLPROF_SWEEP_H

#include <glib.h>
#include <stdbool.h>

enum { MOST_SETTINGS = 10000 };

struct parameter {
    char *name;
    GStrv values;
    bool used;  // by a command that sweep_fill has seen
};

// `lists` are `NAME=V1,V2`, and end with NULL. Returns an array of struct parameter, or NULL.
GArray *sweep_parse(char *const *lists, GError **error);

// How many combinations there are: 1 with no parameters.
guint sweep_size(const GArray *sweep);

// With two parameters, the number of values of the second: the columns of a pivot table. Else 0.
guint sweep_pivot_width(const GArray *sweep);

// Combination number `index`, as a new list of `NAME=VALUE`. The last parameter changes fastest.
GStrv sweep_setting(const GArray *sweep, guint index);

// A copy of `words` with that combination's value for each `{NAME}`, and `{NAME}` for `{{NAME}}`.
// An unknown name is an error, unless it follows a `$`. With no parameters, nothing is replaced.
GStrv sweep_fill(GArray *sweep, guint index, char *const *words, GError **error);

bool sweep_check_used(const GArray *sweep, GError **error);

#endif
