// Reads the loader's list of modules and their symbols. Unlike dlsym, this takes no lock and leaves
// dlerror alone, and it works before the library's constructor has run.
#ifndef CALLPROF_LOADER_LIST_H
#define CALLPROF_LOADER_LIST_H

#include <link.h>
#include <stdbool.h>

// The program. Modules that were loaded with it follow, and stay. Any later ones can go at any
// time.
const struct link_map *loader_list_first(void);

bool loader_list_imports(const struct link_map *module, const char *name);

// For a function of libc's: the first definition after this library's, or libc's own if the library
// came later than libc. Other threads may be loading modules meanwhile.
void *loader_list_next_definition(const char *name);

#endif
