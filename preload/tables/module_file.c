// Finds out which ELF file an address belongs to. It uses _dl_find_object, which takes no lock;
// dl_iterate_phdr and dladdr can deadlock against a thread that is loading a library.
#include "preload/tables/module_file.h"

#include <link.h>
#include <string.h>
#include <sys/auxv.h>

#include "preload/process/settings.h"
#include "preload/system/kernel.h"
#include "preload/system/text.h"

struct segments {
    const Elf64_Phdr *first, *end;
};

static bool is_main_program(const struct link_map *map) {
    return map->l_prev == NULL && map->l_name[0] == '\0';
}

static struct segments find_segments(const struct dl_find_object *object) {
    // For a program with gaps between its segments, dlfo_map_start is only that of one of them.
    if (is_main_program(object->dlfo_link_map)) {
        const Elf64_Phdr *first = (const Elf64_Phdr *)getauxval(AT_PHDR);
        return (struct segments){first, first + getauxval(AT_PHNUM)};
    }
    const Elf64_Ehdr *header = object->dlfo_map_start;
    if (!kernel_can_read((uintptr_t)header) || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0) {
        return (struct segments){NULL, NULL};
    }
    const Elf64_Phdr *first = (const Elf64_Phdr *)((const char *)header + header->e_phoff);
    // patchelf moves the table to the end of the file, where its offset is no longer its address.
    if (header->e_phoff + header->e_phnum * sizeof *first > kernel_page_size()) {
        return (struct segments){NULL, NULL};
    }
    return (struct segments){first, first + header->e_phnum};
}

static void read_build_id(const Elf64_Phdr *segment, struct record_module *module) {
    size_t alignment = segment->p_align == 8 ? 8 : 4;
    uintptr_t next = module->bias + segment->p_vaddr;
    uintptr_t end = next + segment->p_memsz;
    while (next + sizeof(Elf64_Nhdr) <= end) {
        const Elf64_Nhdr *note = (const Elf64_Nhdr *)next;
        uintptr_t value = round_up((uintptr_t)(note + 1) + note->n_namesz, alignment);
        next = round_up(value + note->n_descsz, alignment);
        if (next <= end && note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof "GNU" &&
            memcmp(note + 1, "GNU", sizeof "GNU") == 0 && note->n_descsz <= RECORD_BUILD_ID_SIZE) {
            module->identity.build_id_size = note->n_descsz;
            memcpy(module->identity.build_id, (const void *)value, note->n_descsz);
        }
    }
}

static bool read_link(const char *link, char *path) {
    long length = KERNEL(readlinkat, AT_FDCWD, link, path, RECORD_PATH_SIZE - 1);
    path[length < 0 ? 0 : length] = '\0';
    return length > 0;
}

// The kernel's name for a segment's file is absolute, and right even after a chdir.
static bool read_mapping_path(const Elf64_Phdr *segment, uint64_t bias, char *path) {
    char name[64];
    struct text link = text_start(name, sizeof name);
    size_t page = kernel_page_size();
    text_add(&link, "/proc/self/map_files/");
    text_add_number(&link, (bias + segment->p_vaddr) & ~(page - 1), 16);
    text_add_char(&link, '-');
    text_add_number(&link, round_up(bias + segment->p_vaddr + segment->p_filesz, page), 16);
    return read_link(name, path);
}

static void read_loader_path(const struct link_map *map, char *path) {
    const char *name = map->l_name;
    if (is_main_program(map)) {
        if (read_link("/proc/self/exe", path)) return;
        name = (const char *)getauxval(AT_EXECFN);
    }
    struct text text = text_start(path, RECORD_PATH_SIZE);
    if (text_after(name, "linux-vdso.")) return;
    if (*name != '/') {
        text_add(&text, settings.start_folder);
        text_add_char(&text, '/');
    }
    text_add(&text, name);
}

static bool cut_deleted_mark(char *path) {
    static const char mark[] = " (deleted)";
    size_t length = strlen(path);
    if (length < sizeof mark || !text_after(path + length - (sizeof mark - 1), mark)) return false;
    path[length - (sizeof mark - 1)] = '\0';
    return true;
}

// With no build-id, the size and the time are all that can tell a rebuilt file.
static void read_file_status(const char *path, bool deleted,
                             struct record_file_identity *identity) {
    struct stat status = {0};
    if (deleted) {
        identity->size = UINT64_MAX;  // whatever stands there now is another file
    } else if (KERNEL(newfstatat, AT_FDCWD, path, &status) == 0) {
        identity->size = status.st_size;
        identity->modified_ns = status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec;
    }
}

void module_file_describe(const struct dl_find_object *object, struct record_module *module,
                          char *path) {
    memset(module, 0, sizeof *module);
    module->path = path;
    module->bias = object->dlfo_link_map->l_addr;
    module->start = (uintptr_t)object->dlfo_map_start;
    module->end = (uintptr_t)object->dlfo_map_end;

    bool has_path = false;
    struct segments segments = find_segments(object);
    for (const Elf64_Phdr *segment = segments.first; segment != segments.end; segment++) {
        if (segment->p_type == PT_NOTE) read_build_id(segment, module);
        if (segment->p_type != PT_LOAD) continue;
        uint64_t start = module->bias + segment->p_vaddr;
        if (start < module->start) module->start = start;
        if (start + segment->p_memsz > module->end) module->end = start + segment->p_memsz;
        has_path = has_path || read_mapping_path(segment, module->bias, path);
    }
    if (!has_path) read_loader_path(object->dlfo_link_map, path);
    bool deleted = cut_deleted_mark(path);
    if (!module->identity.build_id_size) read_file_status(path, deleted, &module->identity);
}

void module_file_path_at(uintptr_t address, char *path) {
    struct dl_find_object object;
    struct record_module module;
    path[0] = '\0';
    if (_dl_find_object((void *)address, &object) == 0)
        module_file_describe(&object, &module, path);
}
