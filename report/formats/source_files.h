// The text of source lines, from the files as they are now.
#ifndef CALLPROF_SOURCE_FILES_H
#define CALLPROF_SOURCE_FILES_H

#include "report/model/profile.h"

// Remembers the file that was last asked about, so ask about one file's lines together.
struct source_files *source_files_new(void);
void source_files_free(struct source_files *files);

typedef struct source_files SourceFiles;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SourceFiles, source_files_free)

// A new copy of the line, as valid UTF-8 without its indentation; a very long one is cut. NULL if
// it cannot be had. `problem` then gets words to follow the file's name, which last until the next
// call.
char *source_files_text(struct source_files *files, const struct source_line *line,
                        const char **problem);

// The same with its indentation, and with spaces for its tabs.
char *source_files_indented_text(struct source_files *files, const struct source_line *line,
                                 const char **problem);

#endif
