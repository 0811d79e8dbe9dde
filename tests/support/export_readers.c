// Finds and runs the readers of exports.
#include "tests/support/export_readers.h"

#include "tests/support/shell.h"
#include "tests/support/suite.h"

#define TOOLS_PYTHON "\"$CALLPROF_TOOLS/bin/python\""
#define DEBIAN_PYTHON "/usr/bin/python3"

static const struct {
    const char *name, *python;
    const char *probe;  // a command that succeeds where the reader is installed
} readers[READER_COUNT] = {
    [READER_PSTATS] = {"pstats", "python3", NULL},
    [READER_SNAKEVIZ] = {"snakeviz", TOOLS_PYTHON, TOOLS_PYTHON " -c 'import snakeviz.stats'"},
    [READER_CALLGRIND] = {"callgrind", "python3", "command -v callgrind_annotate"},
    [READER_DOT] = {"dot", "python3", "command -v dot"},
    [READER_JSON] = {"json", "python3", NULL},
    [READER_PPROF] = {"pprof", "python3", "command -v go"},
    [READER_SPEEDSCOPE] = {"speedscope", DEBIAN_PYTHON,
                           DEBIAN_PYTHON " -c 'import jsonschema' && "
                                         "ls \"$CALLPROF_TOOLS\"/share/speedscope/*.json"},
    [READER_FOLDED] = {"folded", "python3", NULL},
};

const char *assert_reader_agrees(enum export_reader reader, const char *arguments) {
    if (readers[reader].probe && shell("%s", readers[reader].probe).status != 0) {
        skip_test(keep(g_strconcat("the reader for ", readers[reader].name, NULL)));
    }
    return shell_ok("PYTHONUTF8=1 %s \"$SOURCE/tests/readers/exports.py\" %s %s",
                    readers[reader].python, readers[reader].name, arguments);
}

void assert_reader_agrees_in_full(enum export_reader reader, const char *arguments) {
    const char *printed = assert_reader_agrees(reader, arguments);
    assert_lacks(printed, "totals only");
}
