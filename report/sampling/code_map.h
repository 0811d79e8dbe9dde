// Which code lies at each address of one process.
#ifndef CALLPROF_CODE_MAP_H
#define CALLPROF_CODE_MAP_H

#include "report/sampling/code_files.h"

struct code_range {
    uint64_t start, end, bias;
    struct code_file *file;
};

// A map is a GArray of struct code_range, in order of address.
GArray *code_map_new(void);

// The kernel does not tell when code is unmapped, so a range stays until another takes its place.
void code_map_add(GArray *map, struct code_range range);

// NULL if there is no code at `address`.
const struct code_range *code_map_find(const GArray *map, uint64_t address);

#endif
