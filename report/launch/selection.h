// Tells the profiled processes where the functions are that options name.
#ifndef CALLPROF_SELECTION_H
#define CALLPROF_SELECTION_H

#include "preload/shared/board_layout.h"
#include "report/model/profile.h"
#include "symbolizer/symbolizer.h"

// Each is a list of FUNCs that ends with NULL, or NULL. They must outlive the selection.
struct function_options {
    char **only, **sections, **timers;
};

struct selection;

// NULL when the options name nothing. A selection can serve any number of launches, one at a time,
// and reads each file's symbols once.
struct selection *selection_new(struct symbolizer *symbolizer, struct function_options options);
void selection_free(struct selection *selection);

typedef struct selection Selection;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Selection, selection_free)

// Sets up a new board, and answers the requests on it.
void selection_post(struct selection *selection, struct board *board);
void selection_answer(struct selection *selection, struct board *board);

// If `func`, one of the options' own strings, has matched no function so far: a sentence that says
// so and offers near names, which the caller frees. Otherwise NULL.
char *selection_explain_miss(const struct selection *selection, const char *func);

// Adds those sentences to the profile's warnings.
void selection_warn(const struct selection *selection, struct profile *profile);

#endif
