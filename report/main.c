// The `callprof` command: finds the subcommand and runs it.
#include <stdio.h>

#include "report/commands/commands.h"
#include "report/commands/message.h"
#include "report/commands/roomy_stack.h"
#include "report/model/match.h"

struct command {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;  // NULL hides the command from the help
};

static const struct command commands[] = {
    {"run", command_run, "Profile a command and its descendants"},
    {"report", command_report, "Show a profile as text or CSV, or merge several"},
    {"diff", command_diff, "Compare two profiles, or fail when calls have risen"},
    {"flags", command_flags, "Print the flags to compile a program with"},
    {"check", command_check, "See whether a binary and its libraries can be profiled"},
    {"bench", command_bench, "Time repeated runs, find regressions and sweep parameters"},
    {"finish", command_finish, NULL},
};

static void print_help(void) {
    puts(
        "Usage: callprof COMMAND [OPTION ...]\n\n"
        "Shows where a C, C++ or Fortran program spends its time, and counts its calls.\n\n"
        "Commands:");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (commands[i].summary) printf("  %-8s %s\n", commands[i].name, commands[i].summary);
    }
    puts(
        "\nExamples:\n"
        "  callprof run --fast -o prof -- ./app      sample any binary into prof/\n"
        "  cc -O2 $(callprof flags --after-inlining) app.c -o app      for exact counts too\n"
        "  callprof run -o prof -- ./app             time every call of that build\n"
        "  callprof report prof --callers parse      see what calls a function\n"
        "  LD_PRELOAD=libcallprof.so ./app           profile without the launcher\n\n"
        "'callprof COMMAND --help' lists a command's options, and 'callprof --version'\n"
        "prints the version.");
}

static int refuse_unknown(const char *name) {
    const char *names[G_N_ELEMENTS(commands)];
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        names[i] = commands[i].summary ? commands[i].name : "";
    }
    g_autofree char *near = near_names(name, names, G_N_ELEMENTS(names));
    if (near) {
        message("there is no command '%s'; did you mean %s?", name, near);
    } else {
        message("there is no %s '%s'; see 'callprof --help'", *name == '-' ? "option" : "command",
                name);
    }
    return STATUS_UNUSABLE;
}

static int run_command(int argc, char **argv) {
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (g_str_equal(argv[0], commands[i].name)) return commands[i].run(argc, argv);
    }
    return refuse_unknown(argv[0]);
}

static int dispatch(int argc, char **argv) {
    if (argc < 2) {
        message("name a command; see 'callprof --help'");
        return STATUS_UNUSABLE;
    }
    if (g_str_equal(argv[1], "--version")) {
        puts("callprof " CALLPROF_VERSION);
        return STATUS_OK;
    }
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, argv[1])) {
        if (argc > 2) return run_command(2, (char *[]){argv[2], "--help", NULL});
        print_help();
        return STATUS_OK;
    }
    return run_command(argc - 1, argv + 1);
}

// setlocale is never called, so numbers are read and written the same way everywhere.
int main(int argc, char **argv) {
    return status_after_flush(roomy_stack_call(dispatch, argc, argv));
}
