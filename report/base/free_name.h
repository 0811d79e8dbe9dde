// Numbers a name that is taken: `step`, then `step-2`, `step-3` and so on.
#ifndef CALLPROF_FREE_NAME_H
#define CALLPROF_FREE_NAME_H

#include <glib.h>
#include <stdbool.h>

typedef bool name_test(const char *name, const void *context);

// The first of STEM SUFFIX, STEM SEPARATOR 2 SUFFIX, ... that is not taken. The caller frees it.
char *free_name(const char *stem, char separator, const char *suffix, name_test *is_taken,
                const void *context);

enum name_likeness {
    NAMES_EXACT,
    // As some file systems see them: letter case, and how accents are encoded, make no difference.
    NAMES_OF_FILES,
};

// The names given out so far. Ten thousand namesakes cost no more than as many different names.
struct name_set *name_set_new(enum name_likeness likeness, char separator);
void name_set_free(struct name_set *set);

// False if the set has the name already.
bool name_set_add(struct name_set *set, const char *name);

// Adds the first free name, chosen as by free_name, and returns it for the caller to free.
char *name_set_add_free(struct name_set *set, const char *stem, const char *suffix);

typedef struct name_set NameSet;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NameSet, name_set_free)

#endif
