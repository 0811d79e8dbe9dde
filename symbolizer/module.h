// What the rest of this folder needs of a module, beyond the public interface.
#ifndef CALLPROF_SYMBOLIZER_MODULE_H
#define CALLPROF_SYMBOLIZER_MODULE_H

#include "symbolizer/binary.h"
#include "symbolizer/symbolizer.h"

struct binary *symbolizer_module_binary(struct symbolizer_module *module);

// The file that ran, or NULL when it is no longer there.
const struct elf_file *symbolizer_module_code(struct symbolizer_module *module);

#endif
