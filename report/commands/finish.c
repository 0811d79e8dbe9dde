// `callprof finish`: what a program with a bare preload has run at exit, to write its profile.
#include "report/commands/commands.h"
#include "report/commands/environment.h"
#include "report/commands/message.h"
#include "report/commands/options.h"
#include "report/folder/listing.h"
#include "report/folder/unfinished.h"
#include "report/record/record_file.h"
#include "report/record/record_set.h"

static const struct usage usage = {
    .name = "finish",
    .operands = "FOLDER",
    .summary = "Turns the records in FOLDER into its profile. libcallprof.so runs this at exit.",
    .examples = "  callprof finish callprof-app-1234\n",
};

int command_finish(int argc, char **argv) {
    gboolean quiet = FALSE;
    gboolean decimal_comma = FALSE;
    const GOptionEntry entries[] = {
        {"quiet", 'q', 0, G_OPTION_ARG_NONE, &quiet, "Show only errors", NULL},
        {"decimal-comma", 0, 0, G_OPTION_ARG_NONE, &decimal_comma,
         "In CSV, write 0,25 and put ; between fields", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(GStrv) operands = options_parse(&usage, entries, argc, argv);
    if (g_strv_length(operands) != 1) return usage_error(&usage, "name one folder");
    const char *folder = operands[0];

    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) records = folder_list(folder, RECORD_SUFFIX, &error);
    if (!records) return message_unusable(error);
    if (records->len == 0) return usage_error(&usage, "%s holds no record", folder);
    g_autoptr(Symbolizer) symbolizer = symbolizer_from_environment();
    g_autoptr(Profile) profile = record_set_read(records, symbolizer, &error);
    if (!profile || !unfinished_finish(folder, records, profile, decimal_comma, &error)) {
        return message_unusable(error);
    }
    if (quiet) return STATUS_OK;
    message_warnings(profile);
    message("wrote %s/profile.csv", folder);
    return STATUS_OK;
}
