// Makes the files of records longer when their processes ask for it.
#include "report/launch/grower.h"

#include <fcntl.h>
#include <glib.h>
#include <linux/futex.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "preload/shared/processor.h"

struct grower {
    struct board *board;
    char *const *folders;
    GThread *thread;
    bool stopping;
};

// The request may come from another user, so no link is followed. Nor is the file opened for
// writing, as the watcher would take its closing for the end of the process.
static bool extend(const char *folder, const char *name, uint64_t size) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    int descriptor = open(path, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0) return false;
    g_autofree char *handle = g_strdup_printf("/proc/self/fd/%d", descriptor);
    struct stat status;
    bool done = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
                status.st_nlink == 1 &&
                ((uint64_t)status.st_size >= size || truncate(handle, (off_t)size) == 0);
    close(descriptor);
    return done;
}

static bool grant(const struct grower *grower, const struct board_growth *request) {
    g_autofree char *name = g_strndup(request->name, sizeof request->name);
    uint64_t size = LOAD(request->size);
    if (strchr(name, '/') || !g_str_has_suffix(name, RECORD_SUFFIX) || size > RECORD_SIZE_LIMIT)
        return false;
    // A namesake in the other folder is none the worse for a longer file.
    bool beside_profile = extend(grower->folders[0], name, size);
    return extend(grower->folders[1], name, size) || beside_profile;
}

static void answer(const struct grower *grower, struct board_growth *request) {
    uint32_t state = ACQUIRE(request->state);
    if (state == BOARD_GROWTH_ASKED) {
        uint32_t verdict = grant(grower, request) ? BOARD_GROWTH_GRANTED : BOARD_GROWTH_REFUSED;
        __atomic_compare_exchange_n(&request->state, &state, verdict, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_ACQUIRE);
        syscall(SYS_futex, &request->state, FUTEX_WAKE, 1);
    }
    if (state == BOARD_GROWTH_ABANDONED) PUBLISH(request->state, BOARD_GROWTH_FREE);
}

static void *serve(void *context) {
    const struct grower *grower = context;
    struct board *board = grower->board;
    for (;;) {
        uint32_t bell = ACQUIRE(board->growth_bell);
        if (ACQUIRE(grower->stopping)) return NULL;
        for (int i = 0; i < BOARD_GROWTH_LIMIT; i++) answer(grower, &board->growths[i]);
        syscall(SYS_futex, &board->growth_bell, FUTEX_WAIT, bell, NULL);
    }
}

struct grower *grower_start(struct board *board, char *const *folders) {
    g_autofree struct grower *grower = g_new(struct grower, 1);
    *grower = (struct grower){.board = board, .folders = folders};
    // Signals are the main thread's to take.
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    g_autoptr(GError) refusal = NULL;
    grower->thread = g_thread_try_new("grower", serve, grower, &refusal);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    board->grows_files = grower->thread != NULL;
    return grower->thread ? g_steal_pointer(&grower) : NULL;
}

void grower_stop(struct grower *grower) {
    STORE(grower->board->grows_files, false);
    PUBLISH(grower->stopping, true);
    __atomic_fetch_add(&grower->board->growth_bell, 1, __ATOMIC_RELEASE);
    syscall(SYS_futex, &grower->board->growth_bell, FUTEX_WAKE, 1);
    g_thread_join(grower->thread);
    g_free(grower);
}
