// An ELF file mapped into memory. It holds no descriptor, so thousands can be open at once.
#ifndef CALLPROF_ELF_FILE_H
#define CALLPROF_ELF_FILE_H

#include <elfutils/libdw.h>
#include <gelf.h>
#include <glib.h>
#include <stdbool.h>
#include <sys/stat.h>

struct elf_file {
    char *path;  // absolute, with symbolic links resolved
    Elf *elf;
    struct stat status;
    const uint8_t *build_id;
    size_t build_id_size;  // 0 when it has none
};

// NULL, with a G_FILE_ERROR whose message is the bare cause, unless `path` is a regular ELF file.
struct elf_file *elf_file_open(const char *path, GError **error);
void elf_file_close(struct elf_file *file);  // accepts NULL

bool elf_file_has_build_id(const struct elf_file *file, const uint8_t *build_id, size_t size);

// These return NULL when the file is NULL or has no such section.
Elf_Scn *elf_file_section_of_type(const struct elf_file *file, GElf_Word type);
Elf_Scn *elf_file_section_named(const struct elf_file *file, const char *name);
Elf_Scn *elf_file_debug_info(const struct elf_file *file);

// Finds the first segment of `type`.
bool elf_file_segment(const struct elf_file *file, GElf_Word type, GElf_Phdr *segment);

// Copies what the loader would put at `offset`. False when the first byte is in no segment; bytes
// past the segment's end read as zero.
bool elf_file_read(const struct elf_file *file, uint64_t offset, void *bytes, size_t size);

// Loads and decompresses the file's DWARF, for the caller to end. NULL when that fails.
Dwarf *elf_file_begin_dwarf(const struct elf_file *file);

#endif
