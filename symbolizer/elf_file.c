// Opens ELF files safely and finds their sections and segments.
#include "symbolizer/elf_file.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

// Opening a FIFO can block and opening a device can act on it, so the type is checked first.
static int open_regular(const char *path, struct stat *status, GError **error) {
    if (stat(path, status) == 0 && !S_ISREG(status->st_mode)) {
        g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "not a regular file");
        return -1;
    }
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor >= 0 && fstat(descriptor, status) == 0) return descriptor;
    int cause = errno;
    g_set_error_literal(error, G_FILE_ERROR, g_file_error_from_errno(cause), g_strerror(cause));
    if (descriptor >= 0) close(descriptor);
    return -1;
}

struct elf_file *elf_file_open(const char *path, GError **error) {
    struct stat status;
    int descriptor = open_regular(path, &status, error);
    if (descriptor < 0) return NULL;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
    bool usable = elf_kind(elf) == ELF_K_ELF && elf_cntl(elf, ELF_C_FDREAD) == 0;
    close(descriptor);
    if (!usable) {
        elf_end(elf);
        g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "not an ELF file");
        return NULL;
    }
    const void *build_id = NULL;
    ssize_t build_id_size = dwelf_elf_gnu_build_id(elf, &build_id);
    char *real_path = realpath(path, NULL);
    if (!real_path) real_path = g_canonicalize_filename(path, NULL);
    struct elf_file file = {real_path, elf, status, build_id, MAX(build_id_size, 0)};
    return g_memdup2(&file, sizeof file);
}

void elf_file_close(struct elf_file *file) {
    if (!file) return;
    elf_end(file->elf);
    g_free(file->path);
    g_free(file);
}

bool elf_file_has_build_id(const struct elf_file *file, const uint8_t *build_id, size_t size) {
    return size > 0 && file->build_id_size == size && memcmp(file->build_id, build_id, size) == 0;
}

Elf_Scn *elf_file_section_of_type(const struct elf_file *file, GElf_Word type) {
    if (!file) return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) && header.sh_type == type) return section;
    }
    return NULL;
}

Elf_Scn *elf_file_section_named(const struct elf_file *file, const char *name) {
    size_t names = 0;
    if (!file || elf_getshdrstrndx(file->elf, &names) != 0) return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type == SHT_NOBITS) continue;
        if (g_strcmp0(elf_strptr(file->elf, names, header.sh_name), name) == 0) return section;
    }
    return NULL;
}

Elf_Scn *elf_file_debug_info(const struct elf_file *file) {
    Elf_Scn *section = elf_file_section_named(file, ".debug_info");
    return section ? section : elf_file_section_named(file, ".zdebug_info");
}

bool elf_file_segment(const struct elf_file *file, GElf_Word type, GElf_Phdr *segment) {
    for (int i = 0; gelf_getphdr(file->elf, i, segment); i++) {
        if (segment->p_type == type) return true;
    }
    return false;
}

bool elf_file_read(const struct elf_file *file, uint64_t offset, void *bytes, size_t size) {
    size_t image_size = 0;
    const char *image = elf_rawfile(file->elf, &image_size);
    GElf_Phdr segment;
    for (int i = 0; image && gelf_getphdr(file->elf, i, &segment); i++) {
        uint64_t skipped = offset - segment.p_vaddr;
        if (segment.p_type != PT_LOAD || skipped >= segment.p_memsz) continue;
        if (segment.p_offset > image_size || segment.p_filesz > image_size - segment.p_offset) {
            return false;
        }
        memset(bytes, 0, size);
        if (skipped < segment.p_filesz) {
            memcpy(bytes, image + segment.p_offset + skipped,
                   MIN(size, segment.p_filesz - skipped));
        }
        return true;
    }
    return false;
}

// libdw looks for .dwo files in the folder that it learns from a descriptor, so it gets a new one,
// unless the path has come to name another file.
Dwarf *elf_file_begin_dwarf(const struct elf_file *file) {
    struct stat status;
    int descriptor = open_regular(file->path, &status, NULL);
    bool is_same_file = descriptor >= 0 && status.st_dev == file->status.st_dev &&
                        status.st_ino == file->status.st_ino;
    Dwarf *dwarf = is_same_file ? dwarf_begin(descriptor, DWARF_C_READ)
                                : dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
    if (dwarf) elf_cntl(dwarf_getelf(dwarf), ELF_C_FDREAD);
    if (descriptor >= 0) close(descriptor);
    return dwarf;
}
