// Gives kinds to the warnings of profile.db version 1, which stored only their messages.
#ifndef CALLPROF_FIRST_WARNINGS_H
#define CALLPROF_FIRST_WARNINGS_H

#include "report/model/warning.h"

// WARNING_UNKNOWN for a message that no release wrote in version 1.
enum warning_kind first_warning_kind(const char *message);

#endif
