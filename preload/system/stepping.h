// Notices that a thread is being run one instruction at a time.
//
// Each instruction then takes microseconds, so every gap and every call seems long. Measuring them
// would say nothing of the program, and would multiply the instructions to be stepped through.
#ifndef CALLPROF_STEPPING_CHECK_H
#define CALLPROF_STEPPING_CHECK_H

#include <stdbool.h>

// Always false on AArch64, where a program cannot tell.
bool thread_is_being_stepped(void);

#endif
