// Arguments and results in every kind of register, which are live when gcc's hooks after inlining
// run. All are for x86-64.
#include <complex.h>
#include <immintrin.h>

#include "tests/programs/scenarios/scenario.h"

#define OPAQUE __attribute__((noinline, used))
#define HIDE(value) __asm__ volatile("" : "+m"(value))

// Enough for a function to be throttled, and deeper than calls have frames of their own.
enum { ROUNDS = 12000, DEPTH = 1100 };

OPAQUE static double weigh(long a, long b, long c, long d, long e, long f, double g, double h,
                           double i, double j, double k, double l, double m, double n) {
    return (double)(a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f) + 7 * g + 8 * h + 9 * i + 10 * j +
           11 * k + 12 * l + 13 * m + 14 * n;
}

OPAQUE static double add_all(int count, ...) {
    va_list values;
    va_start(values, count);
    double sum = 0;
    while (count-- > 0) sum += va_arg(values, double);
    va_end(values);
    return sum;
}

OPAQUE static long double complex conjugate(long double complex value) {
    return conjl(value);
}

OPAQUE static __int128 widen(long value) {
    return (__int128)value << 64 | 5;
}

// Its caller keeps values in registers that the usual convention gives up.
OPAQUE __attribute__((ms_abi)) static double halve(double value, long also) {
    return value / 2 + (double)also;
}

NO_HOOKS static void check_scalars(void) {
    long n = 1;
    double x = 1;
    HIDE(n);
    HIDE(x);
    REQUIRE(weigh(n, n + 1, n + 2, n + 3, n + 4, n + 5, x + 6, x + 7, x + 8, x + 9, x + 10, x + 11,
                  x + 12, x + 13) == 1015);
    REQUIRE(add_all(3, x, x + 1, x + 2) == 6);
    REQUIRE(conjugate(x + 2 * I) == 1 - 2 * I);
    REQUIRE(widen(n) == ((__int128)1 << 64 | 5));
    REQUIRE(halve(x, n) + halve(x * 3, n) + x == 5);
}

OWN_FRAME static void repeat(void (*check)(void), int depth) {
    if (depth > 0) repeat(check, depth - 1);
    for (int i = 0; i < ROUNDS && (depth == 0 || depth == DEPTH); i++) check();
}

NATIVE_SCENARIO(scalar_arguments_and_results_are_untouched) {
    repeat(check_scalars, DEPTH);
    expect("repeat>weigh=%d repeat>halve=%d", 2 * ROUNDS, 4 * ROUNDS);
}

#define WIDE_SCENARIO(type, feature)                                               \
    OPAQUE __attribute__((target(feature))) static type add_##type(                \
        type a, type b, type c, type d, type e, type f, type g, type h) {          \
        return a + b + c + d + e + f + g + h;                                      \
    }                                                                              \
    NO_HOOKS __attribute__((target(feature))) static void check_##type(void) {     \
        type v;                                                                    \
        const int last = sizeof v / sizeof v[0] - 1;                               \
        for (int i = 0; i <= last; i++) v[i] = i + 1;                              \
        HIDE(v);                                                                   \
        type sum = add_##type(v, v * 2, v * 3, v * 4, v * 5, v * 6, v * 7, v * 8); \
        for (int i = 0; i <= last; i++) REQUIRE(sum[i] == 36 * (i + 1));           \
    }

WIDE_SCENARIO(__m256d, "avx")
WIDE_SCENARIO(__m512d, "avx512f")

NATIVE_SCENARIO(the_widest_vectors_are_untouched) {
    if (!__builtin_cpu_supports("avx")) skip_without("AVX");
    bool widest = __builtin_cpu_supports("avx512f");
    repeat(widest ? check___m512d : check___m256d, DEPTH);
    expect("repeat>add___m%dd=%d", widest ? 512 : 256, 2 * ROUNDS);
}

NO_HOOKS static void check_static_chain(void) {
    int outer = 40;
    HIDE(outer);
#ifdef __clang__
    leaf();
#else
    OWN_FRAME int nested(int more) {
        leaf();
        return outer + more;
    }
    REQUIRE(nested(2) == 42);
#endif
}

// clang has no nested functions.
NATIVE_SCENARIO(a_nested_function_keeps_its_static_chain) {
    repeat(check_static_chain, DEPTH);
#ifdef __clang__
    expect("repeat>leaf=%d", 2 * ROUNDS);
#else
    expect("repeat>nested=%d nested>leaf=%d repairs=0", 2 * ROUNDS, 2 * ROUNDS);
#endif
}
