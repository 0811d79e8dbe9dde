// Makes a thread's tables, and puts them to use. Call these under the lock.
#ifndef CALLPROF_THREAD_TABLES_H
#define CALLPROF_THREAD_TABLES_H

#include "preload/tables/thread.h"

// Readers pass over them until their state is set. NULL when memory ran out.
struct thread_tables *thread_tables_new(void);

// Makes them the calling thread's, with no call open.
void thread_tables_adopt(struct thread_tables *tables);

#endif
