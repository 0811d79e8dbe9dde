// The notes that qualify a profile's figures: warnings, repairs, the clock and the overhead.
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

#endif
