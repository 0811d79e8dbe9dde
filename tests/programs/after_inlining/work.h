// The library that the other programs of this folder call.
#ifndef WORK_H
#define WORK_H

// Calls `leaf` ten times, and returns 100.
int work(void);

#endif
