// What gcc's options, which it keeps in the debug information, say about a file's hooks.
#ifndef CALLPROF_GCC_OPTIONS_H
#define CALLPROF_GCC_OPTIONS_H

#include <glib.h>
#include <stdbool.h>

// Says nothing of code from other compilers, or with no debug information in the file itself.
struct gcc_options {
    bool hooks_before_inlining;  // some code was compiled with -finstrument-functions
    bool lost_hooks_at_link;     // it was compiled with -flto and the flags, and linked without
    guint plain_units;           // source files with code, compiled with neither kind of hook
    char *first_plain_unit;
};

// Reads one entry for each source file, so it is cheap for a large program too. Never NULL.
struct gcc_options *gcc_options_read(const char *path);
void gcc_options_free(struct gcc_options *options);

typedef struct gcc_options GccOptions;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GccOptions, gcc_options_free)

#endif
