// Follows the command's processes and their code through forks, execs and exits.
#ifndef CALLPROF_SAMPLED_PROCESSES_H
#define CALLPROF_SAMPLED_PROCESSES_H

#include "report/sampling/stretch.h"

// Its threads share it.
struct running_process {
    struct image *image;
    GArray *map;  // see code_map.h
    char name[TASK_NAME_SIZE];
    unsigned threads;
};

// `parent` is NULL after an exec, and when it is unknown.
struct running_process *running_process_new(int32_t pid, uint64_t start_ns, const char *name,
                                            const struct running_process *parent);
// Notes the end in its image, and frees it.
void running_process_end(struct running_process *process, uint64_t end_ns, bool was_replaced);

// A new reference to its image, which then has a command.
struct image *running_process_image(struct running_process *process);

#endif
