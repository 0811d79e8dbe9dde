// What the fuzz targets share: libFuzzer's interface, a scratch folder, and a way to fail.
#ifndef CALLPROF_FUZZ_HARNESS_H
#define CALLPROF_FUZZ_HARNESS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

// Makes the input a finding unless `condition` holds. `error` may be NULL.
#define REQUIRE(condition, error) ((condition) ? (void)0 : harness_fail(#condition, (error)))
_Noreturn void harness_fail(const char *condition, const GError *error);

// A folder that is removed at exit.
const char *harness_folder(void);

// Makes a file of this name in that folder, and returns its path for the caller to free.
char *harness_save(const char *name, const uint8_t *data, size_t size);

// Where output goes that nobody reads.
FILE *harness_sink(void);

// Choices that an input always makes in the same way, so that a finding can be replayed.
GRand *harness_choices(const uint8_t *data, size_t size);

// Often small, or next to a power of two: where counts, ids and sums go wrong.
uint64_t harness_edge_number(GRand *random);

static inline uint32_t below(GRand *random, size_t end) {
    return g_rand_int(random) % end;
}

#endif
