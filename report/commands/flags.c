// `callprof flags`: prints the compile flags that make a program profilable.
#include <stdio.h>

#include "report/commands/commands.h"
#include "report/commands/compiler.h"
#include "report/commands/message.h"
#include "report/commands/options.h"

static const struct usage usage = {
    .name = "flags",
    .summary = "Prints the flags to compile with, on one line, for gcc, clang or gfortran.",
    .examples =
        "  cc -O2 $(callprof flags) app.c -o app\n"
        "  clang++ -O2 $(callprof flags --compiler clang++) app.cpp -o app\n"
        "  make CFLAGS=\"-O2 $(callprof flags)\"\n",
};

int command_flags(int argc, char **argv) {
    g_autofree char *compiler = NULL;
    const GOptionEntry entries[] = {
        {"compiler", 0, 0, G_OPTION_ARG_STRING, &compiler, "The compiler (default: $CC, then cc)",
         "CC"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(GStrv) operands = options_parse(&usage, entries, argc, argv);
    if (operands[0]) return usage_error(&usage, "unexpected argument '%s'", operands[0]);
    g_autoptr(GError) error = NULL;
    enum compiler_family family = COMPILER_GCC;
    if (!compiler_identify(compiler ? compiler : compiler_default(), &family, &error)) {
        return message_unusable(error);
    }
    puts(compiler_flags(family));
    return STATUS_OK;
}
