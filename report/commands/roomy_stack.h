// Frees the command from a small `ulimit -s`, which is meant for the program that it profiles.
#ifndef CALLPROF_ROOMY_STACK_H
#define CALLPROF_ROOMY_STACK_H

// Returns what `work` does. The limit itself stays, for the program to inherit.
int roomy_stack_call(int (*work)(int argc, char **argv), int argc, char **argv);

#endif
