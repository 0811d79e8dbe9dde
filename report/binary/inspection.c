// Reads an ELF file's headers, dynamic entries and symbols.
#include "report/binary/inspection.h"

#include <elfutils/libdwelf.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "report/base/error.h"
#include "report/binary/gcc_stubs.h"
#include "report/binary/hook_names.h"
#include "report/binary/other_files.h"
#include "symbolizer/elf_file.h"

struct bytes {
    const char *start;
    size_t size;
};

// Empty unless the whole range is in the file.
static struct bytes file_range(const struct elf_file *file, uint64_t offset, uint64_t size) {
    size_t file_size = 0;
    const char *image = elf_rawfile(file->elf, &file_size);
    if (!image || offset > file_size || size > file_size - offset) return (struct bytes){"", 0};
    return (struct bytes){image + offset, size};
}

static struct bytes loaded_range(const struct elf_file *file, uint64_t address, uint64_t size) {
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++) {
        if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_filesz) {
            return file_range(file, segment.p_offset + (address - segment.p_vaddr), size);
        }
    }
    return (struct bytes){"", 0};
}

static char *copy_text(struct bytes strings, uint64_t offset) {
    if (offset >= strings.size) return NULL;
    size_t length = strnlen(strings.start + offset, strings.size - offset);
    return g_strndup(strings.start + offset, length);
}

static bool has_whole_segments(const struct elf_file *file) {
    bool any_loaded = false;
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++) {
        if (segment.p_type != PT_LOAD) continue;
        if (file_range(file, segment.p_offset, segment.p_filesz).size != segment.p_filesz) {
            return false;
        }
        any_loaded = true;
    }
    return any_loaded;
}

// A separate debug file keeps the program's headers, but none of its code.
static bool is_debug_file(const struct elf_file *file) {
    GElf_Phdr segment;
    return elf_file_debug_info(file) && !elf_file_section_named(file, ".text") &&
           (!elf_file_segment(file, PT_DYNAMIC, &segment) || segment.p_filesz == 0);
}

static bool find_entry(Elf_Data *entries, int64_t tag, uint64_t *value) {
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(entries, i, &entry) && entry.d_tag != DT_NULL; i++) {
        if (entry.d_tag != tag) continue;
        *value = entry.d_un.d_val;
        return true;
    }
    return false;
}

static char *entry_text(Elf_Data *entries, int64_t tag, struct bytes strings) {
    uint64_t offset = 0;
    return find_entry(entries, tag, &offset) ? copy_text(strings, offset) : NULL;
}

// Reads segments, as the loader does, since a file that runs need not have sections. False when
// the entries are damaged.
static bool read_dynamic(const struct elf_file *file, struct inspection *inspection) {
    GElf_Phdr segment;
    if (!elf_file_segment(file, PT_DYNAMIC, &segment)) return true;
    Elf_Data *entries =
        elf_getdata_rawchunk(file->elf, (int64_t)segment.p_offset, segment.p_filesz, ELF_T_DYN);
    uint64_t address = 0, size = 0, flags = 0;
    if (!find_entry(entries, DT_STRTAB, &address) || !find_entry(entries, DT_STRSZ, &size)) {
        return false;
    }
    struct bytes strings = loaded_range(file, address, size);
    inspection->soname = entry_text(entries, DT_SONAME, strings);
    inspection->rpath = entry_text(entries, DT_RPATH, strings);
    inspection->runpath = entry_text(entries, DT_RUNPATH, strings);
    find_entry(entries, DT_FLAGS_1, &flags);
    inspection->skips_system_folders = flags & DF_1_NODEFLIB;
    // libc.so.6 has an interpreter too, and a static PIE has none.
    if ((flags & DF_1_PIE) || (inspection->interpreter && !inspection->soname)) {
        inspection->kind = BINARY_PROGRAM;
    }
    if (!elf_file_section_of_type(file, SHT_DYNSYM)) {
        inspection->calls_hooks =
            memmem(strings.start, strings.size, ENTRY_HOOK_NAME, sizeof ENTRY_HOOK_NAME);
    }
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(entries, i, &entry) && entry.d_tag != DT_NULL; i++) {
        if (entry.d_tag != DT_NEEDED) continue;
        char *name = copy_text(strings, entry.d_un.d_val);
        if (!name) return false;
        g_ptr_array_add(inspection->needed, name);
    }
    return true;
}

static void read_symbols(const struct elf_file *file, GElf_Word type,
                         struct inspection *inspection) {
    Elf_Scn *section = elf_file_section_of_type(file, type);
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header)) return;
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
        const char *name = elf_strptr(file->elf, header.sh_link, symbol.st_name);
        inspection->is_bytecode |= g_strcmp0(name, "__gnu_lto_slim") == 0;
        enum hook_role role = hook_role_of(name);
        inspection->calls_exit_hook |= role == HOOK_EXIT && symbol.st_shndx == SHN_UNDEF;
        if (role != HOOK_ENTRY) continue;
        inspection->calls_hooks |= symbol.st_shndx == SHN_UNDEF;
        inspection->defines_hooks |= symbol.st_shndx != SHN_UNDEF;
    }
}

static void read_privileges(const struct elf_file *file, struct inspection *inspection) {
    const struct stat *status = &file->status;
    bool sets_user = status->st_mode & S_ISUID, sets_group = status->st_mode & S_ISGID;
    bool has_capabilities = getxattr(file->path, "security.capability", NULL, 0) > 0;
    inspection->changes_user = sets_user || sets_group || has_capabilities;
    inspection->is_privileged = (sets_user && status->st_uid != getuid()) ||
                                (sets_group && status->st_gid != getgid()) ||
                                (has_capabilities && getuid() != 0);
}

// Returns what is wrong with the file, or NULL.
static const char *read_elf(const struct elf_file *file, struct inspection *inspection) {
    GElf_Ehdr header;
    if (!gelf_getehdr(file->elf, &header)) return DAMAGED_ELF;
    inspection->architecture =
        (struct architecture){header.e_machine, header.e_ident[EI_CLASS], header.e_ident[EI_DATA]};
    if (header.e_type == ET_CORE) return "is a core dump; name the program that it came from";
    if (header.e_type == ET_REL) {
        inspection->kind = BINARY_OBJECT;
        if (!elf_nextscn(file->elf, NULL)) return DAMAGED_ELF;
    } else if (header.e_type == ET_EXEC || header.e_type == ET_DYN) {
        inspection->kind = header.e_type == ET_EXEC ? BINARY_PROGRAM : BINARY_LIBRARY;
        if (is_debug_file(file)) return "holds only debug information; name the binary itself";
        GElf_Phdr segment;
        if (elf_file_segment(file, PT_INTERP, &segment)) {
            inspection->interpreter =
                copy_text(file_range(file, segment.p_offset, segment.p_filesz), 0);
        }
        if (!has_whole_segments(file) || !read_dynamic(file, inspection)) return DAMAGED_ELF;
    } else {
        return DAMAGED_ELF;
    }
    inspection->is_static = inspection->kind == BINARY_PROGRAM && !inspection->interpreter;
    read_symbols(file, SHT_DYNSYM, inspection);
    read_symbols(file, SHT_SYMTAB, inspection);
    inspection->calls_gcc_stubs = gcc_stubs_are_called(file);
    inspection->calls_hooks |= inspection->calls_gcc_stubs;
    read_privileges(file, inspection);
    return NULL;
}

struct inspection *inspect_binary(const char *path, GError **error) {
    g_autoptr(GError) cause = NULL;
    struct elf_file *file = elf_file_open(path, &cause);
    if (!file) {
        g_autofree char *description = other_file_describe(path);
        if (description) {
            fail(error, "%s %s", path, description);
        } else {
            fail(error, "cannot read %s: %s", path, cause->message);
        }
        return NULL;
    }
    g_autoptr(Inspection) inspection = g_new0(struct inspection, 1);
    inspection->path = g_strdup(path);
    inspection->real_path = g_strdup(file->path);
    inspection->needed = g_ptr_array_new_with_free_func(g_free);
    const char *problem = read_elf(file, inspection);
    elf_file_close(file);
    if (!problem) return g_steal_pointer(&inspection);
    fail(error, "%s %s", path, problem);
    return NULL;
}

void inspection_free(struct inspection *inspection) {
    if (!inspection) return;
    g_free(inspection->path);
    g_free(inspection->real_path);
    g_free(inspection->interpreter);
    g_free(inspection->soname);
    g_free(inspection->rpath);
    g_free(inspection->runpath);
    g_ptr_array_unref(inspection->needed);
    g_free(inspection);
}

bool architecture_equal(struct architecture one, struct architecture other) {
    return one.machine == other.machine && one.word_class == other.word_class &&
           one.byte_order == other.byte_order;
}

char *architecture_name(struct architecture architecture) {
    const char *machine = dwelf_elf_e_machine_string((int)architecture.machine);
    return g_strdup_printf("%d-bit %s", architecture.word_class == ELFCLASS32 ? 32 : 64,
                           machine ? machine : "code of an unknown processor");
}
