// Finds out which ELF file an address belongs to. Callers hold the lock.
#ifndef CALLPROF_MODULE_FILE_H
#define CALLPROF_MODULE_FILE_H

#include <dlfcn.h>

#include "preload/shared/record_layout.h"

// Fills `module`, whose path is kept in `path`, a buffer of RECORD_PATH_SIZE.
void module_file_describe(const struct dl_find_object *object, struct record_module *module,
                          char *path);

// The absolute path alone; empty when there is no file.
void module_file_path_at(uintptr_t address, char *path);

#endif
