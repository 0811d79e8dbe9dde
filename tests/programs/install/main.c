// Depends on the instrumented library, and must get no hooks from it.
#include "simulation.h"

int main(void) {
    double position = 1;
    for (int i = 0; i < 4; i++) position = step(position);
    return position > 1;
}
