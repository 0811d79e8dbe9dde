// Makes the record's file longer, with no descriptor. The launcher is asked first: it can do so
// after the program has changed its root or user, and asking takes no call but futex.
#include "preload/process/record_growth.h"

#include <linux/futex.h>
#include <sys/resource.h>

#include "preload/process/board.h"
#include "preload/process/seccomp.h"
#include "preload/system/kernel.h"
#include "preload/system/text.h"

// With nobody to ask, a process that confines itself must do with what it had, so that is more.
enum { FIRST_SIZE = 256 << 10, UNAIDED_FIRST_SIZE = 16 << 20 };
static const struct timespec short_wait = {.tv_nsec = 200L * 1000 * 1000},
                             long_wait = {.tv_sec = 5};

static bool has_launcher(void) {
    return board && LOAD(board->grows_files);
}

uint64_t record_growth_first_size(void) {
    return has_launcher() ? FIRST_SIZE : UNAIDED_FIRST_SIZE;
}

uint64_t record_growth_limit(void) {
    struct rlimit limit = {.rlim_cur = RLIM_INFINITY};
    KERNEL(prlimit64, 0, RLIMIT_FSIZE, NULL, &limit);
    return limit.rlim_cur < RECORD_SIZE_LIMIT ? limit.rlim_cur : RECORD_SIZE_LIMIT;
}

static bool change_state(struct board_growth *request, uint32_t from, uint32_t to) {
    return __atomic_compare_exchange_n(&request->state, &from, to, false, __ATOMIC_ACQ_REL,
                                       __ATOMIC_ACQUIRE);
}

// NULL when there is no launcher, or no room on the board.
static struct board_growth *post_request(const char *path, uint64_t size) {
    for (int i = 0; has_launcher() && i < BOARD_GROWTH_LIMIT; i++) {
        struct board_growth *request = &board->growths[i];
        if (!change_state(request, BOARD_GROWTH_FREE, BOARD_GROWTH_CLAIMED)) continue;
        const char *name = path;
        for (; *path; path++) name = *path == '/' ? path + 1 : name;
        struct text text = text_start(request->name, sizeof request->name);
        text_add(&text, name);
        request->size = size;
        PUBLISH(request->state, BOARD_GROWTH_ASKED);
        __atomic_fetch_add(&board->growth_bell, 1, __ATOMIC_RELEASE);
        KERNEL(futex, &board->growth_bell, FUTEX_WAKE, 1);
        return request;
    }
    return NULL;
}

static bool is_granted(struct board_growth *request, const struct timespec *patience) {
    if (!request) return false;
    while (ACQUIRE(request->state) == BOARD_GROWTH_ASKED && !board_launcher_died()) {
        long result = KERNEL(futex, &request->state, FUTEX_WAIT, BOARD_GROWTH_ASKED, patience);
        if (result < 0 && result != -EINTR) break;
    }
    return ACQUIRE(request->state) == BOARD_GROWTH_GRANTED;
}

static long extend_unaided(const char *path, uint64_t size) {
    // A seccomp filter that the program installed may well answer truncate by killing it.
    if (seccomp_has_tightened()) return -EPERM;
    return size > record_growth_limit() ? -EFBIG : KERNEL(truncate, path, size);
}

long record_growth_extend(const char *path, uint64_t size) {
    struct board_growth *request = post_request(path, size);
    long result = is_granted(request, &short_wait) ? 0 : extend_unaided(path, size);
    if (result < 0 && is_granted(request, &long_wait)) result = 0;
    if (request && !change_state(request, BOARD_GROWTH_ASKED, BOARD_GROWTH_ABANDONED)) {
        PUBLISH(request->state, BOARD_GROWTH_FREE);
    }
    return result;
}
