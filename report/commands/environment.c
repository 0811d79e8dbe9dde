// Reads the command's CALLPROF_* variables.
#include "report/commands/environment.h"

#include "preload/shared/setting_words.h"

bool environment_flag(const char *name) {
    const char *value = g_getenv(name);
    return value && setting_is_on(value);
}

struct symbolizer *symbolizer_from_environment(void) {
    return symbolizer_new(environment_flag("CALLPROF_DEBUGINFOD"));
}
