// Measures what the hooks add to a call, so that reports can say how much of a time is theirs.
#ifndef CALLPROF_CALIBRATION_H
#define CALLPROF_CALIBRATION_H

// Notes the result in the record. Call it inside a guard, before the thread has tables.
void calibrate_overhead(void);

#endif
