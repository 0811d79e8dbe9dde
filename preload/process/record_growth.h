// Makes the record's file longer. It is kept short, because whoever copies the folder, such as the
// program's own tar, copies its holes too.
#ifndef CALLPROF_RECORD_GROWTH_H
#define CALLPROF_RECORD_GROWTH_H

#include <stdint.h>

// The length to give a new file.
uint64_t record_growth_first_size(void);

// The longest file that this process may make. Past it the kernel would send SIGXFSZ.
uint64_t record_growth_limit(void);

// Extends the file at `path`. Returns 0 or minus an error number. Call it inside a guard.
long record_growth_extend(const char *path, uint64_t size);

#endif
