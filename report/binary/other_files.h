// Recognises the files that people mistake for a binary.
#ifndef CALLPROF_OTHER_FILES_H
#define CALLPROF_OTHER_FILES_H

#define DAMAGED_ELF "is a damaged or truncated ELF file; build or copy it again"

// What `path`, which libelf refused, is and what to name instead: `is a script for /bin/sh; ...`.
// NULL when it cannot be read. The caller frees the result.
char *other_file_describe(const char *path);

#endif
