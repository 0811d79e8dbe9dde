// The library's private copies of the functions that a compiler calls on its own. The program may
// define instrumented ones, and a sanitizer's would report our memory as the program's bugs.
#include <stddef.h>

#include "preload/shared/processor.h"

void *memcpy(void *destination, const void *source, size_t size);
void *memset(void *destination, int value, size_t size);
int memcmp(const void *left, const void *right, size_t size);
size_t strlen(const char *text);

// Each fence stops the compiler from turning its loop back into a call of the same function.

void *memcpy(void *destination, const void *source, size_t size) {
    for (size_t i = 0; i < size; i++) {
        ((char *)destination)[i] = ((const char *)source)[i];
        SIGNAL_FENCE();
    }
    return destination;
}

void *memset(void *destination, int value, size_t size) {
    for (size_t i = 0; i < size; i++) {
        ((char *)destination)[i] = (char)value;
        SIGNAL_FENCE();
    }
    return destination;
}

int memcmp(const void *left, const void *right, size_t size) {
    for (size_t i = 0; i < size; i++) {
        int difference = ((const unsigned char *)left)[i] - ((const unsigned char *)right)[i];
        if (difference) return difference;
    }
    return 0;
}

// clang calls this for a memcmp whose result is only compared with 0.
int bcmp(const void *left, const void *right, size_t size) __attribute__((alias("memcmp")));

size_t strlen(const char *text) {
    size_t length = 0;
    for (; text[length]; length++) SIGNAL_FENCE();
    return length;
}
