// Folds hidden functions into their callers, as if they had been compiled without hooks.
//
// A function that is shown keeps its calls and its cumtime. It gains the self time of the hidden
// functions that it calls, and becomes the caller of what they call.
//
// The HTML report hides by the same steps, in report/html/page/hiding*.js. Change both together.
#ifndef CALLPROF_HIDING_H
#define CALLPROF_HIDING_H

#include "report/model/profile.h"

// The function that stands for hidden ones that have no caller to take their time.
#define HIDDEN_STAND_IN "[hidden]"

// Whether `text` starts the function's name, or is in the name of its module or its file.
bool hiding_matches(const char *text, const struct function *function);

// Changes the threads and sections. The functions keep their ids, but no edge or path leads to a
// hidden one. `texts` ends with NULL. Returns false if call paths were lacking, so that something
// had to be shared out among several callers by time.
bool profile_hide(struct profile *profile, const char *const *texts);

// The same for the functions that have no count, which leaves those that have hooks.
void profile_hide_uncounted(struct profile *profile);

#endif
