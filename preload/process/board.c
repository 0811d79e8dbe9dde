// This process's side of the board.
#include "preload/process/board.h"

#include <linux/futex.h>
#include <unistd.h>

#include "preload/process/settings.h"
#include "preload/system/kernel.h"

struct board *board;

void board_join(void) {
    long descriptor = KERNEL(openat, AT_FDCWD, settings.board_path, O_RDWR | O_CLOEXEC);
    if (descriptor < 0) return;
    long size = KERNEL(lseek, descriptor, 0, SEEK_END);
    long address = KERNEL(mmap, NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor);
    KERNEL(close, descriptor);
    if (address < 0 || ((struct board *)address)->version != RECORD_VERSION) return;
    board = (struct board *)address;
    settings.only = board->only;
    COUNT(board->processes);
}

bool board_launcher_died(void) {
    return LOAD(board->launcher.__data.__lock) & FUTEX_OWNER_DIED;
}

void board_count_record(void) {
    if (board) COUNT(board->records);
}

void board_report_unrecorded(long error) {
    if (!board) return;
    STORE(board->unrecorded_error, (int32_t)-error);
    COUNT(board->unrecorded_processes);
}

void board_report_recorded(void) {
    if (board) __atomic_fetch_sub(&board->unrecorded_processes, 1, __ATOMIC_RELAXED);
    board_count_record();
}
