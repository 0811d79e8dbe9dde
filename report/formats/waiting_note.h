// The note that names a run's largest waits, and counts its idle threads.
#ifndef CALLPROF_WAITING_NOTE_H
#define CALLPROF_WAITING_NOTE_H

#include "report/model/profile.h"

// Adds to an array of struct note, unless the run hardly waited.
void waiting_note_add(GArray *notes, const struct profile *profile);

#endif
