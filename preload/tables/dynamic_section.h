// Reads what the loader was told about a loaded module.
#ifndef CALLPROF_DYNAMIC_SECTION_H
#define CALLPROF_DYNAMIC_SECTION_H

#include "preload/tables/modules.h"

// The module must be loaded, and have been found by module_at in this epoch.

// The value of its first entry with this tag, or 0.
uint64_t dynamic_section_value(const struct module *module, int64_t tag);

// The same for a tag whose value is the address of a table.
const void *dynamic_section_table(const struct module *module, int64_t tag);

// Whether it was linked against a library whose name starts with `prefix`.
bool dynamic_section_needs(const struct module *module, const char *prefix);

#endif
