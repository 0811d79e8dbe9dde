// Does with an accepted profile what the commands would, none of which may then fail.
#ifndef CALLPROF_FUZZ_EXERCISE_H
#define CALLPROF_FUZZ_EXERCISE_H

#include "report/model/profile.h"

// Stores it and loads it again, with the same totals, and writes every format in a chosen view.
void exercise_formats(const struct profile *profile, GRand *choices);

// Merges the two, and writes their difference in every format.
void exercise_pair(const struct profile *one, const struct profile *other, GRand *choices);

#endif
