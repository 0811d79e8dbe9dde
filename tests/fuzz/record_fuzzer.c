// Fuzzes the record. Whatever is accepted must go through profile.db and every format.
#include <string.h>
#include <unistd.h>

#include "report/record/reader.h"
#include "tests/fuzz/exercise.h"
#include "tests/fuzz/harness.h"

// Reading libc's symbols for every input would take most of the time, and never forgetting the
// modules of damaged records would take all the memory.
enum { INPUTS_PER_SYMBOLIZER = 2000 };

static struct symbolizer *shared_symbolizer(void) {
    static struct symbolizer *symbolizer;
    static unsigned uses;
    if (uses++ % INPUTS_PER_SYMBOLIZER == 0) {
        symbolizer_free(symbolizer);
        symbolizer = symbolizer_new(false);
    }
    return symbolizer;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(GRand) choices = harness_choices(data, size);
    g_autofree char *path = harness_save("input" RECORD_SUFFIX, data, size);
    // A record is mostly a huge sparse file, and otherwise ends with its contents.
    if (below(choices, 4)) REQUIRE(truncate(path, RECORD_SIZE_LIMIT) == 0, NULL);
    g_autoptr(Profile) profile = profile_new();
    g_autoptr(GError) error = NULL;
    if (record_read(path, shared_symbolizer(), profile, &error)) {
        exercise_formats(profile, choices);
    } else {
        REQUIRE(error && strstr(error->message, path), error);
    }
    return 0;
}

// Most of a record is zeros that nothing reads, so this favours words in use and their neighbours.
static uint8_t *choose_word(uint8_t *data, size_t size, GRand *random) {
    static const uint8_t zeros[sizeof(uint64_t)];
    size_t count = size / sizeof zeros, index = 0;
    for (int attempt = 0; attempt < 50; attempt++) {
        index = below(random, count);
        if (memcmp(data + index * sizeof zeros, zeros, sizeof zeros) != 0) break;
    }
    if (g_rand_boolean(random)) index = (index + below(random, 4)) % count;
    return data + index * sizeof zeros;
}

// Everything stays at its offset: inserting a byte would only break every pointer at once.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    if (size < sizeof(uint64_t) || below(random, 50) == 0)
        return LLVMFuzzerMutate(data, size, room);
    uint8_t *word = choose_word(data, size, random);
    uint64_t number = harness_edge_number(random);
    switch (below(random, 5)) {
    case 0:
        memcpy(word, &number, sizeof number);
        break;
    case 1:
        memcpy(word + below(random, 2) * sizeof(uint32_t), &number, sizeof(uint32_t));
        break;
    case 2:  // a pointer to something else
        memmove(word, choose_word(data, size, random), sizeof number);
        break;
    case 3:  // a pointer to something near
        memcpy(&number, word, sizeof number);
        number += (int64_t)g_rand_int_range(random, -8, 8) * RECORD_ALIGNMENT;
        memcpy(word, &number, sizeof number);
        break;
    default:
        LLVMFuzzerMutate(word, sizeof number, sizeof number);
    }
    return size;
}
