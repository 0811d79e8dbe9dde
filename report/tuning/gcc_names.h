// The texts that gcc matches its exclusion lists against, and the parts of them that are safe to
// pass through a shell, Make and CMake unquoted. Each result is a new text.
#ifndef CALLPROF_GCC_NAMES_H
#define CALLPROF_GCC_NAMES_H

#include "report/model/profile.h"

// The name in which gcc looks for the entries of its function list. In C++ that is the qualified
// name with template arguments, but no return type or parameters; gcc spells some arguments
// differently and omits defaults. In C and Fortran it is the bare source name.
char *gcc_name(const struct function *function);

// The most specific safe entry of the function list that takes `function`; NULL if there is none.
char *gcc_name_pattern(const struct function *function);

// The same for the file list.
char *gcc_file_pattern(const struct function *function);

// The entry of the file list for the standard library's folder that holds `function`; NULL if it
// is not the standard library's.
char *gcc_standard_folder(const struct function *function);

#endif
