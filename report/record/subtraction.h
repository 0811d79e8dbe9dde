// Leaves in a capture only what happened since an earlier one of the same record.
#ifndef CALLPROF_SUBTRACTION_H
#define CALLPROF_SUBTRACTION_H

#include "report/record/capture.h"

// A call counts where it began, and its time is split. A section stays, whole, if it ended in
// between. Threads that had ended before are dropped.
void capture_subtract(struct capture *capture, const struct capture *earlier);

#endif
