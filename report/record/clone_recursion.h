// Counts as recursive a call of a function while another of its clones is open.
//
// To the hooks each clone is a function of its own, so they take such a call for a primitive one.
// The call paths show how much of each tally belongs in a later one of its edge's three.
#ifndef CALLPROF_CLONE_RECURSION_H
#define CALLPROF_CLONE_RECURSION_H

#include "report/record/catalog.h"
#include "report/record/snapshot.h"

// NULL when no two functions of the record share a row, as then there is nothing to correct.
struct clone_recursion *clone_recursion_new(struct catalog *catalog, struct record_file *file);
void clone_recursion_free(struct clone_recursion *recursion);

typedef struct clone_recursion CloneRecursion;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CloneRecursion, clone_recursion_free)

// These two accept NULL for `recursion`.

// A new reference to the thread's struct record_thread_edge, corrected. It is exact if all its
// paths were kept. Calls beyond them are taken to be like the others of their edge.
GArray *clone_recursion_of_thread(struct clone_recursion *recursion,
                                  const struct snapshot *snapshot);

// Corrects a section's struct record_thread_edge, by what the threads so far have shown.
void clone_recursion_of_section(const struct clone_recursion *recursion, GArray *rows);

#endif
