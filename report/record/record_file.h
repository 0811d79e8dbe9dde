// Checked access to a record's file. Nothing in it is trusted, and its process may be writing to
// it.
#ifndef CALLPROF_RECORD_FILE_H
#define CALLPROF_RECORD_FILE_H

#include <glib.h>

#include "preload/shared/record_layout.h"

struct record_file {
    char *path;
    char *name;  // for messages
    struct record_header *header;
    // The file is mapped again, larger, whenever its process has outgrown the latest mapping.
    GArray *mappings;  // struct iovec
    uint64_t file_size, inode;
    // Set by any access that went astray, so that a reader need check only once, at its end.
    bool damaged;
    // Tables that lead into each other could be copied without end, so what is taken is limited to
    // a multiple of what the file holds: its used size, less the holes in that.
    uint64_t bytes_taken, hole_bytes;
    GError *passed_limit;  // why it counts as damaged, if a limit is the reason
};

// NULL on failure. The process that makes a record writes its header last.
struct record_file *record_file_open(const char *path, bool writable, GError **error);
// The same, where `path` is not what the user knows the record by.
struct record_file *record_file_open_as(const char *path, const char *name, bool writable,
                                        GError **error);
void record_file_close(struct record_file *file);

typedef struct record_file RecordFile;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RecordFile, record_file_close)

// Fails if the file has been found to be damaged.
bool record_file_check(const struct record_file *file, GError **error);

// Where `size` bytes at one of the process's addresses lie, or NULL. The place stays valid until
// the file is closed.
void *record_file_at(struct record_file *file, const void *address, size_t size);

// The same, for bytes that the caller will copy or walk through, which count as taken.
void *record_file_take(struct record_file *file, const void *address, size_t size);

// A copy of the text at `address`; empty when it is not there.
char *record_file_text(struct record_file *file, const char *address);

// Visits a list's items in the mapping; `address` is where the process has each.
typedef void record_visitor(void *item, uint64_t address, void *context);
void record_file_visit(struct record_file *file, const struct record_list *list, size_t item_size,
                       record_visitor *visit, void *context);

// Copies of a list's items. Their addresses go to `addresses`, an array of uint64_t, unless NULL.
GArray *record_file_copy(struct record_file *file, const struct record_list *list, size_t item_size,
                         GArray *addresses);

// This moment, as a record states one.
struct record_moment record_moment_now(void);

// A moment of this process, as the record's process would state it in its own time namespace.
struct record_moment record_moment_for(const struct record_header *header,
                                       struct record_moment own);

// The other way round.
struct record_moment record_moment_from(const struct record_header *header,
                                        struct record_moment stated);

// Whether the record's process is still running.
bool record_is_live(const char *path);

// The same for a process that may have another `root` folder, which is otherwise NULL.
bool record_is_live_under(const char *root, const char *path);

// Whether its process was ended before it had written the header, and so recorded nothing.
bool record_is_blank(const char *path);

// Deletes a record, with its lifeline, and the file that it links to if it is kept elsewhere.
void record_remove(const char *path);

#endif
