// A file named by the user that appears whole or not at all.
#ifndef CALLPROF_OUTPUT_FILE_H
#define CALLPROF_OUTPUT_FILE_H

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

struct output_file {
    FILE *stream;
    char *name;       // as the user gave it
    char *target;     // with links followed; NULL when written in place
    char *temporary;  // likewise
    int lock;         // on the temporary file; -1 without one
};

// NULL, `-` and /dev/stdout are standard output. Other devices and pipes are written in place.
struct output_file *output_file_open(const char *path, GError **error);

// Checks that every write succeeded, and gives the file its name.
bool output_file_commit(struct output_file *file, GError **error);

// Without a successful commit, an earlier file of that name stays as it was.
void output_file_free(struct output_file *file);

typedef struct output_file OutputFile;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OutputFile, output_file_free)

// Closes `stream`, or flushes it if it is standard output. False if any write to it failed.
bool stream_finish(FILE *stream, const char *name, GError **error);

// Sets the error `cannot write NAME: ` with errno's text, and returns false.
bool fail_to_write(GError **error, const char *name);

#endif
