// A preload that only reads the processor's counter in each hook: the least that timing every
// call can cost.
#include <stdint.h>

// Exported, so that the compiler must keep the readings.
__thread uint64_t ticks_in_calls __attribute__((tls_model("initial-exec")));

static inline uint64_t read_counter(void) {
#ifdef __aarch64__
    uint64_t ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
#else
    return __builtin_ia32_rdtsc();
#endif
}

void __cyg_profile_func_enter(void *function, void *call_site) {
    (void)function, (void)call_site;
    ticks_in_calls -= read_counter();
}

void __cyg_profile_func_exit(void *function, void *call_site) {
    (void)function, (void)call_site;
    ticks_in_calls += read_counter();
}
