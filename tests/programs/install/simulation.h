// The functions that the parts of the CMake project call in one another.
#ifndef SIMULATION_H
#define SIMULATION_H

#ifdef __cplusplus
extern "C" {
#endif

double step(double position);
double force(double position);
double damping(double position);
double to_metres(double millimetres);

#ifdef __cplusplus
}
#endif

#endif
