// Looks now and then at the threads that have made no call for a while. If their process is then
// killed, as Ctrl-C kills most servers, these sightings tell which were working and which parked.
#ifndef CALLPROF_LOOKOUT_H
#define CALLPROF_LOOKOUT_H

#include "report/launch/watcher.h"

struct lookout *lookout_new(void);

// Looks if it is time to. Returns how soon to call it again.
uint64_t lookout_look(struct lookout *lookout, struct watcher *watcher);

// Writes the sightings into the records of the processes that have ended, and frees the lookout.
void lookout_finish(struct lookout *lookout);

#endif
