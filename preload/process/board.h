// This process's side of the board, through which it talks to `callprof run`.
#ifndef CALLPROF_BOARD_H
#define CALLPROF_BOARD_H

#include "preload/shared/board_layout.h"

// NULL with a bare preload, or when the launcher cannot be reached.
extern struct board *board;

void board_join(void);

// Whether `callprof run` was killed, so that it is no use waiting for it.
bool board_launcher_died(void);

// Says that this process has a record file, so that the launcher misses one that gets deleted.
void board_count_record(void);

// Says that this process has calls and no record file, because of `error`; and takes that back.
void board_report_unrecorded(long error);
void board_report_recorded(void);

#endif
