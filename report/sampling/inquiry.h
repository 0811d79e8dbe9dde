// Asks the launchers of runs under --fast for the profile of a running process.
#ifndef CALLPROF_INQUIRY_H
#define CALLPROF_INQUIRY_H

#include "report/model/profile.h"

// Asks the launcher above `pid`, or else all those below it, as under mpirun. NULL if there is
// none.
struct inquiry *inquiry_new(int32_t pid, bool wants_window);
void inquiry_free(struct inquiry *inquiry);

typedef struct inquiry Inquiry;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inquiry, inquiry_free)

// Waits until the window is open.
bool inquiry_await_window(struct inquiry *inquiry, GError **error);

// False once a launcher has closed the window, as its process has ended.
bool inquiry_is_open(const struct inquiry *inquiry);

// Closes the window, if there is one. NULL on failure.
struct profile *inquiry_read(struct inquiry *inquiry, GError **error);

#endif
