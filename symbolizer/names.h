// Forms a function's `func` and `signature` from its name in the symbol table.
#ifndef CALLPROF_NAMES_H
#define CALLPROF_NAMES_H

#include <stdbool.h>

// Both are non-empty if the symbol's name is, may hold any bytes, and are the caller's to free.
struct names {
    char *func, *signature;
};

// Accepts any text. What cannot be demangled is kept as it is.
struct names names_from_symbol(const char *symbol);

// Whether the symbol is a piece that the compiler split off a function, such as `parse.cold`.
bool names_is_fragment(const char *symbol);

#endif
