// Shortens a demangled C++ name to what a person would call the function.
#ifndef CALLPROF_SHORT_NAME_H
#define CALLPROF_SHORT_NAME_H

// `name` is what demangle() gives without types. Drops template arguments, ABI tags, and the
// parameters of enclosing functions and lambdas. Takes any text, in linear time and without
// recursion. The caller frees the result.
char *short_name(const char *name);

#endif
