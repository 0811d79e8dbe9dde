// Sections: what all threads did between a begin and an end, as the difference of two snapshots.
#ifndef CALLPROF_SECTIONS_H
#define CALLPROF_SECTIONS_H

#include <stdarg.h>

struct section;

// What callprof.h leads to.
void callprof_section_begin(const char *format, ...) __attribute__((format(printf, 1, 2)));
void callprof_section_vbegin(const char *format, va_list arguments)
    __attribute__((format(printf, 1, 0)));
void callprof_section_end(void);

// For --section. Such a section is out of callprof_section_end's reach. NULL when memory ran out.
// Call these inside a guard, on a thread that is ready.
struct section *section_open(const char *name);
void section_close(struct section *section);

// In a forked child, whose parent goes on to end the sections that are open.
void sections_forget(void);

#endif
