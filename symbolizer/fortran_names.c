// Recognises gfortran's symbols.
#include "symbolizer/fortran_names.h"

#include <glib.h>

bool fortran_is_evident(const char *symbol, bool is_file) {
    if (!is_file) return g_str_has_prefix(symbol, "_gfortran_") || strcmp(symbol, "MAIN__") == 0;
    const char *extension = strrchr(symbol, '.');
    return extension && g_ascii_tolower(extension[1]) == 'f';  // .f, .for, .f90, .F08 and the like
}

char *fortran_module_procedure(const char *symbol) {
    static const char separator[] = "_MOD_";
    if (!g_str_has_prefix(symbol, "__") || !g_ascii_islower(symbol[2])) return NULL;
    const char *module = symbol + 2;
    // Source names are folded to lower case, so the first capital must be the separator's.
    size_t length = strcspn(module, G_CSET_A_2_Z) - 1;
    if (!g_str_has_prefix(module + length, separator)) return NULL;
    GString *name = g_string_new_len(module, (gssize)length);
    g_string_replace(name, ".", "::", 0);  // a submodule
    g_string_append_printf(name, "::%s", module + length + strlen(separator));
    return g_string_free(name, FALSE);
}
