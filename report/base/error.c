// The error domain of everything in report/.
#include "report/base/error.h"

bool fail(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    GQuark domain = g_quark_from_static_string("callprof");
    g_propagate_error(error, g_error_new_valist(domain, 0, format, arguments));
    va_end(arguments);
    return false;
}
