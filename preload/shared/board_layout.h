// The layout of the board, a file that all processes under one `callprof run` share with it.
//
// Options name functions, and only the launcher can turn names into addresses. So a process posts
// each module that it meets, touches the file to wake the launcher, and waits for the offsets.
#ifndef CALLPROF_BOARD_LAYOUT_H
#define CALLPROF_BOARD_LAYOUT_H

#include <pthread.h>

#include "preload/shared/record_layout.h"

// How the launcher tells the processes where the board is, and where their records go.
#define BOARD_VARIABLE "CALLPROF_BOARD"
#define RECORDS_VARIABLE "CALLPROF_RECORDS"

enum { BOARD_REQUEST_LIMIT = 4096, BOARD_CHOICE_LIMIT = 65536, BOARD_TEXT_SIZE = 1 << 20 };

// A function that an option names. The labels are places in the board's text; 0 means none.
struct board_choice {
    uint64_t offset;
    uint32_t section_label, timer_label;
};

enum board_request_state { BOARD_REQUEST_EMPTY, BOARD_REQUEST_ASKED, BOARD_REQUEST_ANSWERED };

struct board_request {
    uint32_t state;
    uint32_t path;       // a place in the board's text
    uint32_t path_hash;  // which spares a search comparing most of them
    struct record_file_identity identity;
    uint32_t first_choice, choice_count;  // sorted by offset
};

enum { BOARD_GROWTH_LIMIT = 32, BOARD_FILE_NAME_SIZE = 112 };

enum board_growth_state {
    BOARD_GROWTH_FREE,
    BOARD_GROWTH_CLAIMED,
    BOARD_GROWTH_ASKED,
    BOARD_GROWTH_GRANTED,
    BOARD_GROWTH_REFUSED,
    BOARD_GROWTH_ABANDONED,  // the process gave up waiting, so the launcher frees it
};

// A request to make a record's file longer, which its process may have lost the right to do.
struct board_growth {
    uint32_t state;
    uint64_t size;
    char name[BOARD_FILE_NAME_SIZE];
};

struct board {
    uint32_t version;
    uint32_t processes;             // that loaded the library
    uint32_t records;               // files that they made
    uint32_t unrecorded_processes;  // that made calls and could not leave a record
    int32_t unrecorded_error;

    uint32_t grows_files;  // the launcher answers `growths`
    uint32_t growth_bell;  // a futex, which is advanced and woken after each request
    struct board_growth growths[BOARD_GROWTH_LIMIT];

    // A robust mutex that the launcher holds. The kernel marks it if the launcher is killed, which
    // a process can see in any namespace, and with no descriptor.
    union {
        pthread_mutex_t launcher;
        char launcher_room[64];  // a mutex has another size in an emulated program
    };

    uint32_t only;                      // functions that no option names are not recorded
    uint32_t has_choices;               // otherwise the file ends at `requests`
    uint32_t has_sections;              // some of the options are --section
    uint32_t closed;                    // nobody will answer any more
    uint32_t unanswered;                // modules whose choices are missing
    uint64_t waited_ns;                 // by all processes together
    uint32_t request_count, text_size;  // either may overshoot its limit
    struct board_request requests[BOARD_REQUEST_LIMIT];
    struct board_choice choices[BOARD_CHOICE_LIMIT];
    char text[BOARD_TEXT_SIZE];
};

// Copies `size` bytes into the text and returns their place, or 0 when it is full.
static inline uint32_t board_add_text(struct board *shared, const char *bytes, uint32_t size) {
    uint32_t place = 1 + __atomic_fetch_add(&shared->text_size, size, __ATOMIC_RELAXED);
    if (size >= BOARD_TEXT_SIZE || place >= BOARD_TEXT_SIZE - size) return 0;
    __builtin_memcpy(shared->text + place, bytes, size);
    return place;
}

#endif
