// Figures as people read them. Each function returns a new text, the same in every locale.
#ifndef CALLPROF_FIGURES_H
#define CALLPROF_FIGURES_H

#include <glib.h>
#include <stdint.h>

// Three digits and a unit: `17 ns`, `1.20 us`, `262 ms`, `2.41 s`.
// This, figure_count and figure_share give `-` for UINT64_MAX, which stands for "not measured".
char *figure_time(uint64_t time_ns);

// Exact up to 99999, then three digits: `250k`, `12.5M`.
char *figure_count(uint64_t count);

// `1 thread`, `12.5M calls`.
char *figure_counted(uint64_t count, const char *one, const char *many);

// An array of texts as `a, b or c`.
char *figure_choices(const GPtrArray *choices);

// A percentage to one decimal place, without the sign. A share of nothing is `0.0`.
char *figure_share(uint64_t part, uint64_t whole);

// The same as a whole number.
unsigned percent_of(uint64_t part, uint64_t whole);

#endif
