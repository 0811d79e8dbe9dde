// Opens each mapped file once, and keeps it open so that it can be read after it has been deleted.
// It is read and not mapped, as a mapping raises SIGBUS once someone has written over the file.
#include "report/sampling/code_files.h"

#include <fcntl.h>
#include <inttypes.h>
#include <linux/magic.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "report/base/units.h"
#include "symbolizer/processor.h"

#define VDSO_NAME "[vdso]"
#define DELETED_MARK " (deleted)"

enum { BLOCK_SIZE = 512, ENTRY_CODE_SIZE = 64 };

struct extent {
    uint64_t start, end;
};

struct code_reading {
    GArray *segments;  // GElf_Phdr, those that are loaded
    GArray *plts;      // struct extent
    uint64_t entry;
    struct unwind_rules *rules;  // NULL unless it is an ELF file
    GHashTable *sites;           // by offset
    uint64_t block_number;       // of the file, counted from 1; libunwind reads a word at a time
    uint8_t block[BLOCK_SIZE];
};

struct code_files {
    GHashTable *by_key;
};

static int64_t modified_ns(const struct stat *status) {
    return status->st_mtim.tv_sec * (int64_t)NS_PER_SECOND + status->st_mtim.tv_nsec;
}

static void free_file(void *item) {
    struct code_file *file = item;
    g_array_unref(file->reading->segments);
    g_array_unref(file->reading->plts);
    unwind_rules_free(file->reading->rules);
    g_hash_table_unref(file->reading->sites);
    g_free(file->reading);
    if (file->descriptor >= 0) close(file->descriptor);
    g_free((char *)file->identity.path);
    g_free((uint8_t *)file->identity.build_id);
    g_free(file);
}

struct code_files *code_files_new(void) {
    struct code_files files = {g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_file)};
    return g_memdup2(&files, sizeof files);
}

void code_files_free(struct code_files *files) {
    g_hash_table_unref(files->by_key);
    g_free(files);
}

static bool read_at(const struct code_file *file, uint64_t position, uint8_t *bytes, size_t size) {
    struct code_reading *reading = file->reading;
    size_t skipped = position % BLOCK_SIZE;
    if (skipped + size > BLOCK_SIZE) {
        return pread(file->descriptor, bytes, size, (off_t)position) == (ssize_t)size;
    }
    if (reading->block_number != position / BLOCK_SIZE + 1) {
        if (pread(file->descriptor, reading->block, BLOCK_SIZE, (off_t)(position - skipped)) <= 0) {
            return false;
        }
        reading->block_number = position / BLOCK_SIZE + 1;
    }
    memcpy(bytes, reading->block + skipped, size);
    return true;
}

bool code_file_read(const struct code_file *file, uint64_t offset, void *bytes, size_t size) {
    const GArray *segments = file->reading->segments;
    for (guint i = 0; i < segments->len; i++) {
        const GElf_Phdr *segment = &g_array_index(segments, GElf_Phdr, i);
        uint64_t skipped = offset - segment->p_vaddr;
        if (skipped >= segment->p_memsz) continue;
        memset(bytes, 0, size);
        return skipped >= segment->p_filesz || read_at(file, segment->p_offset + skipped, bytes,
                                                       MIN(size, segment->p_filesz - skipped));
    }
    return false;
}

static bool read_for_unwinder(void *file, uint64_t offset, void *bytes, size_t size) {
    return code_file_read(file, offset, bytes, size);
}

static void read_layout(struct code_file *file) {
    static const char *const plt_names[] = {".plt", ".plt.sec", ".plt.got", ".iplt"};
    g_autofree char *handle = g_strdup_printf("/proc/self/fd/%d", file->descriptor);
    struct elf_file *elf = elf_file_open(handle, NULL);
    if (!elf) return;
    struct code_reading *reading = file->reading;
    file->identity.build_id = g_memdup2(elf->build_id, elf->build_id_size);
    file->identity.build_id_size = elf->build_id_size;
    file->identity.file_size = elf->status.st_size;
    file->identity.modified_ns = modified_ns(&elf->status);
    GElf_Ehdr header;
    if (gelf_getehdr(elf->elf, &header)) reading->entry = header.e_entry;
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf->elf, i, &segment); i++) {
        if (segment.p_type == PT_LOAD) g_array_append_val(reading->segments, segment);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(plt_names); i++) {
        GElf_Shdr section;
        if (!gelf_getshdr(elf_file_section_named(elf, plt_names[i]), &section)) continue;
        struct extent plt = {section.sh_addr, section.sh_addr + section.sh_size};
        g_array_append_val(reading->plts, plt);
    }
    reading->rules = unwind_rules_new(elf, read_for_unwinder, file);
    elf_file_close(elf);
}

static struct code_file *new_file(const char *path, int descriptor) {
    struct code_file *file = g_new0(struct code_file, 1);
    file->identity.path = g_strdup(path);
    file->descriptor = descriptor;
    file->reading = g_new0(struct code_reading, 1);
    file->reading->segments = g_array_new(FALSE, FALSE, sizeof(GElf_Phdr));
    file->reading->plts = g_array_new(FALSE, FALSE, sizeof(struct extent));
    file->reading->sites = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    if (descriptor >= 0) read_layout(file);
    return file;
}

// Every 64-bit process has the same one. Its section headers come last.
static int copy_own_vdso(void) {
    const Elf64_Ehdr *image = GSIZE_TO_POINTER(getauxval(AT_SYSINFO_EHDR));
    int descriptor = image ? memfd_create("vdso", MFD_CLOEXEC) : -1;
    if (descriptor < 0) return -1;
    size_t size = image->e_shoff + (size_t)image->e_shnum * image->e_shentsize;
    if (write(descriptor, image, size) == (ssize_t)size) return descriptor;
    close(descriptor);
    return -1;
}

// A path that leads to the mapped file, or NULL. The later ways serve another mount namespace and
// a deleted file. On overlayfs, the inode that the kernel states can be that of the layer beneath.
static char *find_mapped_file(int32_t pid, const struct event_mapping *mapping,
                              struct stat *status) {
    g_autofree char *inside = g_strdup_printf("/proc/%d/root%s", pid, mapping->path);
    g_autofree char *program = g_strdup_printf("/proc/%d/exe", pid);
    g_autofree char *mapped = g_strdup_printf("/proc/%d/map_files/%" PRIx64 "-%" PRIx64, pid,
                                              mapping->start, mapping->start + mapping->size);
    const char *const ways[] = {mapping->path, inside, program, mapped};
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        if (stat(ways[i], status) != 0 || !S_ISREG(status->st_mode)) continue;
        struct statfs disk;
        if (status->st_ino == mapping->inode ||
            (i == 0 && statfs(ways[i], &disk) == 0 && disk.f_type == OVERLAYFS_SUPER_MAGIC)) {
            return g_strdup(ways[i]);
        }
    }
    return NULL;
}

static uint64_t bias_of(const struct code_file *file, const struct event_mapping *mapping) {
    const GArray *segments = file->reading->segments;
    uint64_t bias = mapping->start - mapping->file_offset;
    for (guint i = 0; i < segments->len; i++) {
        const GElf_Phdr *segment = &g_array_index(segments, GElf_Phdr, i);
        if (segment->p_flags & PF_X && segment->p_offset < mapping->file_offset + mapping->size &&
            mapping->file_offset < segment->p_offset + segment->p_filesz) {
            return bias - (segment->p_vaddr - segment->p_offset);
        }
    }
    return bias;
}

struct code_file *code_files_open(struct code_files *files, int32_t pid,
                                  const struct event_mapping *mapping, uint64_t *bias) {
    bool is_vdso = g_str_equal(mapping->path, VDSO_NAME) && mapping->start > UINT32_MAX;
    bool has_file = mapping->path[0] == '/' && mapping->inode;
    g_autofree char *path = g_strdup(has_file || is_vdso ? mapping->path : "");
    if (g_str_has_suffix(path, DELETED_MARK)) path[strlen(path) - strlen(DELETED_MARK)] = '\0';
    struct stat status = {0};
    g_autofree char *way = has_file ? find_mapped_file(pid, mapping, &status) : NULL;
    g_autofree char *key =
        way ? g_strdup_printf("%ju,%jd,%" PRId64 " %s", (uintmax_t)status.st_ino,
                              (intmax_t)status.st_size, modified_ns(&status), path)
            : g_strdup(path);
    struct code_file *file = g_hash_table_lookup(files->by_key, key);
    if (!file) {
        int descriptor = way ? open(way, O_RDONLY | O_CLOEXEC) : -1;
        file = new_file(path, is_vdso ? copy_own_vdso() : descriptor);
        // No file has this size, so whatever has taken its path does not lend it names.
        if (has_file && descriptor < 0) file->identity.file_size = UINT64_MAX;
        g_hash_table_insert(files->by_key, g_steal_pointer(&key), file);
    }
    *bias = bias_of(file, mapping);
    return file;
}

static bool is_in_plt(const struct code_file *file, uint64_t offset) {
    const GArray *plts = file->reading->plts;
    for (guint i = 0; i < plts->len; i++) {
        const struct extent *plt = &g_array_index(plts, struct extent, i);
        if (plt->start <= offset && offset < plt->end) return true;
    }
    return false;
}

static bool is_signal_trampoline(const struct code_file *file, uint64_t offset) {
    static const uint8_t trampoline[] = SIGNAL_TRAMPOLINE;
    uint8_t code[sizeof trampoline];
    return code_file_read(file, offset, code, sizeof code) &&
           !memcmp(code, trampoline, sizeof code);
}

// glibc ends the description of clone before its system call, as it would be wrong in the child.
static bool follows_system_call(const struct code_site *site) {
#if defined(__x86_64__)
    static const uint8_t instruction[] = {0x0f, 0x05};
#else
    static const uint8_t instruction[] = {0x01, 0x00, 0x00, 0xd4};
#endif
    uint8_t code[sizeof instruction];
    return code_file_read(site->file, site->offset - sizeof code, code, sizeof code) &&
           memcmp(code, instruction, sizeof code) == 0;
}

// Some linkers describe no PLT. The loader's entry point has no description, and makecontext
// plants the start of a function as a return address.
static const struct unwind_rule *rule_without_description(const struct code_site *site) {
    static const struct unwind_rule outermost = {.outcome = UNWIND_OUTERMOST};
    struct code_reading *reading = site->file->reading;
    if (site->is_in_plt || follows_system_call(site)) return &unwind_rule_at_entry;
    uint64_t next_function = 0;
    unwind_rules_find(reading->rules, site->offset + 1, &next_function);
    bool is_first = next_function == site->offset + 1 ||
                    (reading->entry && site->offset - reading->entry < ENTRY_CODE_SIZE);
    return is_first ? &outermost : site->rule;
}

struct code_site *code_file_site(struct code_file *file, uint64_t offset) {
    static const struct unwind_rule unknown = {.outcome = UNWIND_UNKNOWN};
    struct code_reading *reading = file->reading;
    // Nothing tells its functions apart, and code that is made at run time has no end of offsets.
    if (!reading->rules) offset = 0;
    struct code_site *site = g_hash_table_lookup(reading->sites, GSIZE_TO_POINTER(offset));
    if (site) return site;
    site = g_new(struct code_site, 1);
    *site = (struct code_site){.file = file, .offset = offset, .rule = &unknown};
    g_hash_table_insert(reading->sites, GSIZE_TO_POINTER(offset), site);
    if (!reading->rules) return site;
    site->is_in_plt = is_in_plt(file, offset);
    site->ends_handler = is_signal_trampoline(file, offset + 1);
    site->rule =
        unwind_rules_find(reading->rules, offset + site->ends_handler, &site->function_start);
    if (!site->function_start) site->rule = rule_without_description(site);
    return site;
}

bool code_file_has_changed(const struct code_file *file) {
    struct stat status;
    return file->reading->rules && fstat(file->descriptor, &status) == 0 &&
           ((uint64_t)status.st_size != file->identity.file_size ||
            modified_ns(&status) != file->identity.modified_ns);
}
