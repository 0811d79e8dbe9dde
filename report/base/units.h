// Units of time.
#ifndef CALLPROF_BASE_UNITS_H
#define CALLPROF_BASE_UNITS_H

#include <stdint.h>

#define NS_PER_SECOND UINT64_C(1000000000)

#endif
