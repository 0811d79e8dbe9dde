// Finds out whether the sampler missed a process, whatever the cause.
#ifndef CALLPROF_SAMPLING_H
#define CALLPROF_SAMPLING_H

#include "report/model/profile.h"
#include "report/record/capture.h"

// `capture` is of the profile's last process. If it was missed, warns and empties its times.
void sampling_check(const struct capture *capture, struct profile *profile);

#endif
