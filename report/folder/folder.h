// Writes a whole profile folder: profile.db and the tables made from it.
#ifndef CALLPROF_FOLDER_H
#define CALLPROF_FOLDER_H

#include "report/model/profile.h"

// Creates `folder` if it is missing, and checks that a profile can be written into it without
// replacing a file that callprof did not write.
bool folder_prepare(const char *folder, GError **error);

// An earlier profile in `folder` is replaced only once the new one is complete, and those of its
// files that the new one lacks are removed. No other file is touched.
bool folder_write(const struct profile *profile, const char *folder, bool decimal_comma,
                  GError **error);

// The same for a run whose records are in `records_folder`. If a run that overlapped with it has
// written there, the two are summed, and `profile` gets a warning that says so.
bool folder_write_run(struct profile *profile, const char *folder, const char *records_folder,
                      bool decimal_comma, GError **error);

// Like folder_write, with a profile.prof too. That is numbered if another file has its name.
bool folder_write_with_pstats(const struct profile *profile, const char *folder, bool decimal_comma,
                              GError **error);

// The path of the profile's sections.csv, which is numbered if another file had that name. NULL
// when it has none. The caller frees it.
char *folder_section_list(const char *folder);

#endif
