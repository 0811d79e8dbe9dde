// Gives each of the symbolizer's tests a symbolizer, and ways to ask it about files.
#ifndef CALLPROF_TESTS_SYMBOLIZER_FIXTURE_H
#define CALLPROF_TESTS_SYMBOLIZER_FIXTURE_H

#include "symbolizer/symbolizer.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#define SAMPLES "\"$PROGRAMS\"/symbols"
#define PLAIN_SOURCES SAMPLES "/plain.c " SAMPLES "/other.c"

// Frees the symbolizer after each test. It is made on first use, once the test has set variables.
void add_symbolizer_fixture(TCase *tests);
struct symbolizer *test_symbolizer(void);

// What a run would record about the file now, with the build-id as readelf sees it.
struct module_identity identify(const char *path);
struct symbolizer_module *open_module(const char *path);

// Where nm says that the file defines `name`.
uint64_t offset_of(const char *path, const char *name);

#endif
