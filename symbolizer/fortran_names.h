// What can be told of Fortran's source names from gfortran's symbols alone.
#ifndef CALLPROF_FORTRAN_NAMES_H
#define CALLPROF_FORTRAN_NAMES_H

#include <stdbool.h>

// Whether a symbol, which may name a source file, shows that its module has Fortran in it.
bool fortran_is_evident(const char *symbol, bool is_file);

// `mod::solve` for `__mod_MOD_solve`, for the caller to free. NULL for any other kind of name.
char *fortran_module_procedure(const char *symbol);

#endif
