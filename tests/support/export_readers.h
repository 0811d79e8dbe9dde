// Has each export opened by its real reader, through tests/readers/exports.py.
#ifndef CALLPROF_TESTS_EXPORT_READERS_H
#define CALLPROF_TESTS_EXPORT_READERS_H

// Those from READER_PPROF on read call paths.
enum export_reader {
    READER_PSTATS,
    READER_SNAKEVIZ,
    READER_CALLGRIND,
    READER_DOT,
    READER_JSON,
    READER_PPROF,
    READER_SPEEDSCOPE,
    READER_FOLDED,
    READER_COUNT,
};

// `arguments` are a profile folder and options. Fails the test unless the reader finds the CSV's
// figures, and skips it if the reader is missing. Returns what the script printed.
const char *assert_reader_agrees(enum export_reader reader, const char *arguments);

// The same, and no marked frame may keep it from comparing each function.
void assert_reader_agrees_in_full(enum export_reader reader, const char *arguments);

#endif
