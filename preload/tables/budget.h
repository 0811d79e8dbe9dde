// Rations what a program could want without end, such as call paths.
//
// The first quarter goes to whatever comes. If the rest did too, a program's start-up would leave
// none for its main work, so it is given by sampling: a thread asks only once in so many calls. The
// interval doubles as the budget runs down, so a long run never quite exhausts it.
#ifndef CALLPROF_BUDGET_H
#define CALLPROF_BUDGET_H

#include <stdbool.h>
#include <stdint.h>

// Of the whole process. Below, `held` is how many the asking thread has.
struct budget {
    uint32_t limit, used;
};

bool budget_allows(const struct budget *budget, uint32_t held);
void budget_spend(struct budget *budget, uint32_t held);

// How many calls the thread is to do without before it asks again.
int32_t budget_retry_interval(const struct budget *budget, uint32_t held);

#endif
