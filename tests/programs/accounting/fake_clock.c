// A clock that moves only when the program says so. With CALLPROF_CLOCK=monotonic the library reads
// it in place of libc's, because fake_clock.map gives it the same symbol version.
#include <stdint.h>
#include <time.h>

uint64_t fake_now_ns = 1000000000;

__attribute__((no_instrument_function)) int clock_gettime(clockid_t clock, struct timespec *time) {
    (void)clock;
    *time = (struct timespec){(time_t)(fake_now_ns / 1000000000), (long)(fake_now_ns % 1000000000)};
    return 0;
}
