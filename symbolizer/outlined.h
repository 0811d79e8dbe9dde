// Older versions of clang name every OpenMP region `.omp_outlined.`, and newer ones still tasks.
#ifndef CALLPROF_OUTLINED_H
#define CALLPROF_OUTLINED_H

#include <elfutils/libdw.h>
#include <stdbool.h>

// Whether this is the name of a function that clang made for OpenMP, with nothing of its host's.
bool outlined_is_anonymous(const char *name);

// The path of the file that declares a function, or NULL.
typedef const char *outlined_file_of(void *context, Dwarf_Die *function);

// Finds the function in whose text `region` stands. False when that is unknown.
bool outlined_find_host(Dwarf_Die *region, outlined_file_of *file_of, void *context,
                        Dwarf_Die *host);

#endif
