// Reads a loaded module's dynamic section, without the loader's lock.
#include "preload/tables/dynamic_section.h"

#include <link.h>

#include "preload/system/text.h"

static const Elf64_Dyn *first_entry(const struct module *module) {
    static const Elf64_Dyn end = {.d_tag = DT_NULL};
    const struct link_map *map = module->link_map;
    return map && map->l_ld ? map->l_ld : &end;
}

uint64_t dynamic_section_value(const struct module *module, int64_t tag) {
    for (const Elf64_Dyn *entry = first_entry(module); entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == tag) return entry->d_un.d_val;
    }
    return 0;
}

const void *dynamic_section_table(const struct module *module, int64_t tag) {
    uintptr_t address = dynamic_section_value(module, tag);
    // glibc adds the bias in place, unless the section is read-only.
    if (address && address < module->record->start) address += module->record->bias;
    return (const void *)address;
}

bool dynamic_section_needs(const struct module *module, const char *prefix) {
    const char *names = dynamic_section_table(module, DT_STRTAB);
    for (const Elf64_Dyn *entry = first_entry(module); names && entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_NEEDED && text_after(names + entry->d_un.d_val, prefix)) return true;
    }
    return false;
}
