// Pairs of functions with the same code, and one function with two names. It is C and C++.
#define KEPT __attribute__((noinline))

static volatile int sink;

KEPT int hot_twin(int number) {
    return number * 7 + sink;
}

KEPT int rare_twin(int number) {
    return number * 7 + sink;
}

KEPT static int first_local(int number) {
    return number * 9 - sink;
}

KEPT static int second_local(int number) {
    return number * 9 - sink;
}

#ifdef __cplusplus
extern "C" {
#endif
KEPT int single(int number) {
    return number ^ sink;
}

int single_by_alias(int number) __attribute__((alias("single")));
#ifdef __cplusplus
}
#endif

int main(void) {
    sink = hot_twin(sink) + rare_twin(sink) + first_local(sink) + second_local(sink);
    return single_by_alias(sink);
}
