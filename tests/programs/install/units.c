// A dependency of the instrumented library, which must get no hooks from it.
#include "simulation.h"

double to_metres(double millimetres) {
    return millimetres / 1000;
}
