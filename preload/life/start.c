// Where the library's life begins: in its constructor, and again in each forked child.
#include "preload/counting/places.h"
#include "preload/counting/shortcuts.h"
#include "preload/life/handshake.h"
#include "preload/life/shutdown.h"
#include "preload/life/threads.h"
#include "preload/phases/timer_tree.h"
#include "preload/process/board.h"
#include "preload/process/clock.h"
#include "preload/process/process.h"
#include "preload/process/record.h"
#include "preload/process/seccomp.h"
#include "preload/sections/sections.h"
#include "preload/stack/coroutines.h"
#include "preload/stack/kept_frames.h"
#include "preload/stack/path_tree.h"
#include "preload/system/guard.h"
#include "preload/system/libc.h"
#include "preload/system/memory.h"
#include "preload/tables/links.h"

static void begin_life(void) {
    process.pid = (int32_t)KERNEL(getpid);
    process.generation++;
    process.start = clock_moment();
    process.error = 0;
    control_first_epoch();
}

static void forget_parent(void) {
    begin_life();
    memory_restart(NULL);
    record_abandon();
    modules_forget();
    sites_forget();
    links_forget();
    places_forget();
    paths_forget();
    kept_frames_forget();
    timers_forget();
    sections_forget();
    coroutines_after_fork();
    threads_forget();
}

static void after_fork(void) {
    GUARD();
    // The kernel has wiped these already, but qemu-user only pretends to.
    control.mode = control.fast_mode = MODE_CLOSED;
    control.unloading = 0;
    control.lock = 0;
    control.patching = false;
    process.forked_unseen = false;
    forget_parent();
}

static void catch_up_with_fork(void) {
    process.forked_unseen = true;
    forget_parent();
}

// The loader passes constructors the arguments of main.
__attribute__((constructor)) static void construct(int count, char **arguments,
                                                   char **environment) {
    (void)count;
    settings_read(arguments, environment);
    if (settings_under_run()) board_join();
    // With no launcher left, nobody would finish a record or clear it away.
    if (!libc_find() || (settings_under_run() && !board)) return;
    clock_choose();
    handshake_choose_hooks();
    shortcuts_start();
    control_wipe_on_fork();
    begin_life();
    seccomp_note_start();
    process.life = (struct life_cycle){threads_start_this_one, catch_up_with_fork};
    threads_watch_endings();
    libc.register_atfork(NULL, NULL, after_fork, NULL);
    libc.on_exit(shutdown_at_exit, NULL);
    PUBLISH(process.constructed, true);
}
