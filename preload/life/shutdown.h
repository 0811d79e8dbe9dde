// What happens when the program calls exit.
#ifndef CALLPROF_SHUTDOWN_H
#define CALLPROF_SHUTDOWN_H

// The last exit handler. It notes the ending in the record; with a bare preload, the process then
// becomes the helper that has the profile written, and exits with `status`.
void shutdown_at_exit(int status, void *unused);

#endif
