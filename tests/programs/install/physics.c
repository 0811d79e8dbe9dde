// The instrumented library's part in C. It finds callprof.h through the CMake package.
#include <callprof.h>

#include "simulation.h"

double step(double position) {
    CALLPROF_TIMED;
    return to_metres(force(position) + damping(position));
}
