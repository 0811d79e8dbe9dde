// Fuzzes the demangling and shortening of names.
#include <string.h>

#include "report/base/terminal.h"
#include "report/model/match.h"
#include "symbolizer/fortran_names.h"
#include "symbolizer/names.h"
#include "symbolizer/short_name.h"
#include "symbolizer/valid_text.h"
#include "tests/fuzz/harness.h"

enum { NARROW_COLUMN = 24 };

static void show(const char *name) {
    g_autofree char *valid = text_make_valid(name);
    REQUIRE(g_utf8_validate(valid, -1, NULL), NULL);
    g_autofree char *clean = terminal_clean(valid);
    g_autofree char *shown = terminal_shorten(clean, NARROW_COLUMN);
    REQUIRE(g_utf8_validate(shown, -1, NULL) && terminal_text_width(shown) <= NARROW_COLUMN, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *raw = g_strndup(size ? (const char *)data : "", size);
    g_autofree char *text = g_strdup(raw);  // no longer than it is, so that overruns show
    g_free(short_name(text));
    names_is_fragment(text);
    fortran_is_evident(text, true);

    struct names names = names_from_symbol(text);
    g_autofree char *func = names.func;
    g_autofree char *signature = names.signature;
    REQUIRE(!*text || (*func && *signature), NULL);
    show(func);
    show(signature);
    // What a report prints can be given back to it as a FUNC.
    REQUIRE(!*text || func_matches(func, func, signature), NULL);
    REQUIRE(!*text || func_matches(signature, func, signature), NULL);
    return 0;
}
