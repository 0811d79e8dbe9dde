// The notes that qualify a profile's figures: warnings, waits, repairs, the clock and the overhead.
#ifndef CALLPROF_NOTES_H
#define CALLPROF_NOTES_H

#include "report/model/table.h"

enum note_kind {
    NOTE_WARNING,
    NOTE_REMARK,
    NOTE_COMMAND,  // to be pasted, so never wrapped; the note before it says why
};

struct note {
    enum note_kind kind;
    char *text;
};

// A new array of struct note. `whole` is the table of the whole profile, and `folder_word` stands
// for the profile in a suggested command; it is NULL for a running process.
GArray *notes_new(const struct table *whole, const char *folder_word);

// For the files that word notes.
void notes_add(GArray *notes, enum note_kind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

// A function's name, short enough for a sentence. The caller frees it.
char *note_func(const struct profile *profile, uint32_t id);

#endif
