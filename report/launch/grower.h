// Makes the files of records longer when their processes ask for it on the board.
#ifndef CALLPROF_GROWER_H
#define CALLPROF_GROWER_H

#include "preload/shared/board_layout.h"

// Answers in a thread of its own, since a futex cannot be polled. `folders` are the two in which
// records appear. NULL if no thread can be made, and processes then see to it themselves.
struct grower *grower_start(struct board *board, char *const *folders);
void grower_stop(struct grower *grower);

#endif
