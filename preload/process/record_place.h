// Chooses where the record's file goes, and creates it there.
#ifndef CALLPROF_RECORD_PLACE_H
#define CALLPROF_RECORD_PLACE_H

#include <stdbool.h>

#include "preload/shared/record_layout.h"

struct record_place {
    char folder[RECORD_PATH_SIZE];  // where the profile belongs
    long folder_error;              // 0, or minus the reason why the record is not found there
    char file[RECORD_PATH_SIZE];    // empty while the record is in private memory
    long file_error;                // minus the reason for that
};

extern struct record_place record_place;

// Creates the record in the folder, in shared memory or in private memory, whichever works first.
// Returns 0 or minus an error number.
long record_place_create(int pid);

// At exit, gives a record in private memory its file. Returns 0 or minus an error number.
long record_place_save(int pid);

#endif
