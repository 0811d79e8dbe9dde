// Times one call of `nap` by the monotonic clock, from inside and from outside, and prints both in
// nanoseconds. The hooks run between the two.
#include <stdio.h>
#include <time.h>
#include <unistd.h>

__attribute__((no_instrument_function)) static long long now_ns(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

__attribute__((noinline)) static long long nap(void) {
    long long start_ns = now_ns();
    usleep(200000);
    return now_ns() - start_ns;
}

int main(void) {
    long long start_ns = now_ns();
    long long inside_ns = nap();
    printf("%lld %lld\n", inside_ns, now_ns() - start_ns);
    return 0;
}
