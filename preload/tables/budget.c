// Spends a budget ever more slowly.
#include "preload/tables/budget.h"

#include "preload/shared/processor.h"

enum {
    THREAD_ALLOWANCE = 128,  // what each thread gets however much the others took
    FIRST_INTERVAL = 16,
    DOUBLINGS = 16,
};

bool budget_allows(const struct budget *budget, uint32_t held) {
    return held < THREAD_ALLOWANCE || LOAD(budget->used) < budget->limit;
}

void budget_spend(struct budget *budget, uint32_t held) {
    if (held >= THREAD_ALLOWANCE) COUNT(budget->used);
}

int32_t budget_retry_interval(const struct budget *budget, uint32_t held) {
    uint32_t used = LOAD(budget->used);
    uint32_t unrationed = budget->limit / 4;
    if (held < THREAD_ALLOWANCE || used < unrationed) return 0;
    if (used >= budget->limit) return INT32_MAX;
    return FIRST_INTERVAL << (used - unrationed) * DOUBLINGS / (budget->limit - unrationed);
}
