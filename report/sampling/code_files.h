// The files whose code the processes have mapped, and the places in them that stacks have shown.
//
// One thread adds to these. Another may read any that it has been handed, as they never change.
#ifndef CALLPROF_CODE_FILES_H
#define CALLPROF_CODE_FILES_H

#include "report/sampling/events.h"
#include "symbolizer/symbolizer.h"

struct code_file {
    struct module_identity identity;  // its path is empty for code that belongs to no file
    int descriptor;                   // -1 if it could not be opened
    struct code_reading *reading;     // private
};

// An instruction that was running, or the last byte of a call that had not returned.
struct code_site {
    const struct code_file *file;
    uint64_t offset;
    uint64_t function_start;  // by .eh_frame; 0 when that does not cover the offset
    const struct unwind_rule *rule;
    bool is_in_plt;
    bool ends_handler;  // a signal handler returns here, so the next frame made no call
    void *meaning;      // for the thread that names it
};

struct code_files *code_files_new(void);
void code_files_free(struct code_files *files);

// Never fails. `bias` gets what must be taken from an address in the mapping to give its offset.
struct code_file *code_files_open(struct code_files *files, int32_t pid,
                                  const struct event_mapping *mapping, uint64_t *bias);

struct code_site *code_file_site(struct code_file *file, uint64_t offset);

// Copies what the loader would put at `offset`.
bool code_file_read(const struct code_file *file, uint64_t offset, void *bytes, size_t size);

// Whether it has been written over since it was opened.
bool code_file_has_changed(const struct code_file *file);

#endif
