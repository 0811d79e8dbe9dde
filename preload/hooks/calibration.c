// Times calls of an empty function through the real hooks, in the mode that the run uses.
#include "preload/hooks/calibration.h"

#include "preload/hooks/hooks.h"
#include "preload/process/clock.h"
#include "preload/process/record.h"
#include "preload/stack/thread_tables.h"
#include "preload/system/guard.h"

// The fastest batch counts, as the others were cold or interrupted.
enum { BATCHES = 8, CALLS_PER_BATCH = 128 };

static bool calibrated;  // a forked child keeps its parent's result
static double inner_ticks, outer_ticks;

static NEVER_INLINE void empty_function(void) {
    __cyg_profile_func_enter(empty_function, __builtin_return_address(0));
    __cyg_profile_func_exit(empty_function, __builtin_return_address(0));
    SIGNAL_FENCE();
}

static void time_batches(void) {
    uint64_t best = UINT64_MAX;
    for (int batch = 0; batch < BATCHES; batch++) {
        uint64_t inner_before = LOAD(thread.record->root.child_ticks);
        uint64_t start = clock_ticks(thread.record);
        for (int i = 0; i < CALLS_PER_BATCH; i++) empty_function();
        uint64_t total = clock_ticks(thread.record) - start;
        uint64_t inner = LOAD(thread.record->root.child_ticks) - inner_before;
        if (total >= best || inner > total) continue;
        best = total;
        inner_ticks = (double)inner / CALLS_PER_BATCH;
        outer_ticks = (double)(total - inner) / CALLS_PER_BATCH;
    }
}

void calibrate_overhead(void) {
    // The sampled clock stands still inside the hooks.
    bool wanted = !calibrated && settings.clock != RECORD_CLOCK_SAMPLED;
    struct thread_tables *scratch = wanted ? thread_tables_new() : NULL;
    if (scratch) {
        thread_tables_adopt(scratch);
        // The hooks refuse to run inside a guard. Signals stay blocked all the same.
        unsigned guards = guard_depth;
        guard_depth = 0;
        time_batches();
        guard_depth = guards;
        thread_set_aside();
        calibrated = true;
        // If memory ran out meanwhile, the calls that it cost were not the program's.
        thread.calls_to_skip = 0;
        STORE(record->lost_calls, 0);
    }
    process.hook_ticks = (uint64_t)(inner_ticks + outer_ticks);
    record->inner_overhead_ticks = inner_ticks;
    record->outer_overhead_ticks = outer_ticks;
}
