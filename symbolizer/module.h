// What the unwinder needs of a module, beyond the public interface.
#ifndef CALLPROF_SYMBOLIZER_MODULE_H
#define CALLPROF_SYMBOLIZER_MODULE_H

#include "symbolizer/elf_file.h"
#include "symbolizer/symbolizer.h"

// The file that ran, or NULL when it is no longer there.
const struct elf_file *symbolizer_module_code(struct symbolizer_module *module);

#endif
