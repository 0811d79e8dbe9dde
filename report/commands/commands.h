// The subcommands. Each takes its own name as argv[0] and returns the exit status.
#ifndef CALLPROF_COMMANDS_H
#define CALLPROF_COMMANDS_H

enum exit_status {
    STATUS_OK = 0,
    STATUS_CHECK_FAILED = 1,  // a regression or a failed check
    STATUS_UNUSABLE = 2,      // wrong usage or unusable input
};

int command_run(int argc, char **argv);
int command_report(int argc, char **argv);
int command_diff(int argc, char **argv);
int command_flags(int argc, char **argv);
int command_check(int argc, char **argv);
int command_bench(int argc, char **argv);
int command_finish(int argc, char **argv);

#endif
