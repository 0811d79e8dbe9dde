// The instrumented library's part in C++.
#include "simulation.h"

double force(double position) {
    return -2 * position;
}
