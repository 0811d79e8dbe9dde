// The way into twin.c.
#ifndef CALLPROF_TWIN_H
#define CALLPROF_TWIN_H

int call_twin(int number);

#endif
