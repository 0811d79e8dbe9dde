// The signals that ask a command to stop: SIGINT, SIGTERM, SIGHUP and SIGQUIT.
#ifndef CALLPROF_INTERRUPTIONS_H
#define CALLPROF_INTERRUPTIONS_H

#include <stdbool.h>

// A shell gives this plus N as the status of a command that signal N killed.
enum { STATUS_SIGNAL_BASE = 128 };

bool is_interruption(int number);

// Whether callprof was started with the signal ignored, as by nohup.
bool signal_is_ignored(int number);

// Blocks them, so that one waits until there is a good moment for it.
void interruptions_hold(void);

// For work that is worth finishing: the first Ctrl-C only prints `notice`, which must last, and the
// second ends the process at once.
void interruptions_allow_second(const char *notice);

// Dies of signal `number`, or if that is 0, of any interruption that has been kept waiting. A shell
// stops its script only when the command died of the Ctrl-C; an exit status of 130 does not do it.
// Returns the status to exit with otherwise, which is `status` if nothing interrupted.
int interruptions_obey(int number, int status);

#endif
