// Reads the options in each unit's DW_AT_producer.
#include "report/binary/gcc_options.h"

#include <dwarf.h>
#include <string.h>

#include "symbolizer/elf_file.h"

struct reading {
    struct gcc_options *options;
    bool left_hooks_to_link, linked_without_hooks;
};

static bool has_code(Dwarf_Die *unit) {
    Dwarf_Addr base = 0, start = 0, end = 0;
    return dwarf_ranges(unit, 0, &base, &start, &end) > 0;
}

static void note_plain_unit(struct gcc_options *options, Dwarf_Die *unit) {
    const char *name = dwarf_diename(unit);
    if (!name || !has_code(unit)) return;
    if (options->plain_units++ == 0) options->first_plain_unit = g_utf8_make_valid(name, -1);
}

static void read_unit(struct reading *reading, Dwarf_Die *unit) {
    Dwarf_Attribute attribute;
    const char *producer = dwarf_formstring(dwarf_attr(unit, DW_AT_producer, &attribute));
    // The assembler records no options, nor does gcc under -gno-record-gcc-switches.
    if (!producer || !g_str_has_prefix(producer, "GNU ") || !strstr(producer, " -")) return;
    g_auto(GStrv) split = g_strsplit(producer, " ", -1);
    const char *const *words = (const char *const *)split;
    if (g_str_has_prefix(producer, "GNU GIMPLE ")) {
        reading->linked_without_hooks |= !g_strv_contains(words, "-fprofile");
    } else if (g_strv_contains(words, "-mfentry-name=__callprof_enter")) {
        reading->left_hooks_to_link |= strstr(producer, " -flto") != NULL;
    } else if (g_strv_contains(words, "-finstrument-functions")) {
        reading->options->hooks_before_inlining = true;
    } else if (!g_strv_contains(words, "-fbuilding-libgcc")) {
        note_plain_unit(reading->options, unit);
    }
}

struct gcc_options *gcc_options_read(const char *path) {
    struct reading reading = {.options = g_new0(struct gcc_options, 1)};
    struct elf_file *file = elf_file_open(path, NULL);
    Dwarf *dwarf = file ? elf_file_begin_dwarf(file) : NULL;
    Dwarf_CU *unit = NULL;
    Dwarf_Die entry;
    while (dwarf && dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &entry, NULL) == 0) {
        read_unit(&reading, &entry);
    }
    reading.options->lost_hooks_at_link =
        reading.left_hooks_to_link && reading.linked_without_hooks;
    dwarf_end(dwarf);
    elf_file_close(file);
    return reading.options;
}

void gcc_options_free(struct gcc_options *options) {
    g_free(options->first_plain_unit);
    g_free(options);
}
