// Finds separate debug files: by build-id, by debug link, and from debuginfod when asked.
//
// libdwfl has such a search, but it blocks on a FIFO, keeps descriptors, and uses the network
// whenever DEBUGINFOD_URLS is set.
#include "symbolizer/debug_files.h"

#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>
#include <unistd.h>
#include <zlib.h>

// What a candidate must match: the build-id, or the checksum when there is none.
struct fingerprint {
    const uint8_t *build_id;
    size_t build_id_size;
    GElf_Word checksum;
};

char *build_id_text(const uint8_t *build_id, size_t size) {
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < size; i++) g_string_append_printf(text, "%02x", build_id[i]);
    return g_string_free(text, FALSE);
}

static bool matches(const struct elf_file *file, const struct fingerprint *wanted) {
    if (wanted->build_id_size > 0) {
        return elf_file_has_build_id(file, wanted->build_id, wanted->build_id_size);
    }
    size_t size = 0;
    const char *image = elf_rawfile(file->elf, &size);
    return image && crc32_z(0, (const Bytef *)image, size) == wanted->checksum;
}

// Takes ownership of `path`. A stripped file has the build-id too, but nothing to add.
static struct elf_file *try_path(char *path, const struct fingerprint *wanted) {
    struct elf_file *file = path ? elf_file_open(path, NULL) : NULL;
    g_free(path);
    bool is_useful = elf_file_section_of_type(file, SHT_SYMTAB) || elf_file_debug_info(file) ||
                     elf_file_section_named(file, ".debug_str");
    if (file && is_useful && matches(file, wanted)) return file;
    elf_file_close(file);
    return NULL;
}

static struct elf_file *find_by_build_id(const struct debug_search *search,
                                         const struct fingerprint *wanted) {
    if (wanted->build_id_size == 0) return NULL;
    g_autofree char *id = build_id_text(wanted->build_id, wanted->build_id_size);
    struct elf_file *file = NULL;
    for (guint i = 0; !file && i < search->roots->len; i++) {
        const char *root = search->roots->pdata[i];
        file = try_path(g_strdup_printf("%s/.build-id/%.2s/%s.debug", root, id, id + 2), wanted);
    }
    return file;
}

static struct elf_file *find_by_link(const struct debug_search *search, const struct elf_file *code,
                                     struct fingerprint wanted) {
    const char *name = dwelf_elf_gnu_debuglink(code->elf, &wanted.checksum);
    if (!name) return NULL;
    g_autofree char *folder = g_path_get_dirname(code->path);
    struct elf_file *file = NULL;
    g_autofree char *own_name = g_path_get_basename(code->path);
    if (strcmp(name, own_name) != 0) file = try_path(g_build_filename(folder, name, NULL), &wanted);
    if (!file) file = try_path(g_build_filename(folder, ".debug", name, NULL), &wanted);
    for (guint i = 0; !file && i < search->roots->len; i++) {
        file = try_path(g_build_filename(search->roots->pdata[i], folder, name, NULL), &wanted);
    }
    return file;
}

// libdwfl loads the debuginfod client, which downloads into its cache.
static struct elf_file *download(const struct debug_search *search,
                                 const struct fingerprint *wanted) {
    if (!search->use_debuginfod || wanted->build_id_size == 0) return NULL;
    static const Dwfl_Callbacks callbacks = {.find_elf = dwfl_build_id_find_elf,
                                             .find_debuginfo = dwfl_standard_find_debuginfo};
    Dwfl *session = dwfl_begin(&callbacks);
    Dwfl_Module *module = session ? dwfl_report_module(session, "", 0, 1) : NULL;
    g_autofree char *name = NULL;
    int descriptor = -1;
    if (dwfl_module_report_build_id(module, wanted->build_id, wanted->build_id_size, 0) == 0) {
        descriptor = dwfl_standard_find_debuginfo(module, NULL, "", 0, NULL, NULL, 0, &name);
    }
    dwfl_end(session);
    if (descriptor < 0) return NULL;
    g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", descriptor);
    struct elf_file *file = try_path(g_file_read_link(link, NULL), wanted);
    close(descriptor);
    return file;
}

struct elf_file *debug_files_find(const struct debug_search *search,
                                  const struct module_identity *identity,
                                  const struct elf_file *code) {
    struct fingerprint wanted = {identity->build_id, identity->build_id_size, 0};
    if (code) wanted = (struct fingerprint){code->build_id, code->build_id_size, 0};
    struct elf_file *file = find_by_build_id(search, &wanted);
    if (!file && code) file = find_by_link(search, code, wanted);
    return file ? file : download(search, &wanted);
}

static struct elf_file *find_copy_in(const char *folder, const struct module_identity *identity) {
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        struct elf_file *file = elf_file_open(path, NULL);
        if (elf_file_section_named(file, ".text") &&
            elf_file_has_build_id(file, identity->build_id, identity->build_id_size)) {
            return file;
        }
        elf_file_close(file);
    }
    return NULL;
}

struct elf_file *debug_files_find_copy(const struct debug_search *search,
                                       const struct module_identity *identity) {
    struct elf_file *file = NULL;
    for (guint i = 0; !file && identity->build_id_size > 0 && i < search->roots->len; i++) {
        file = find_copy_in(search->roots->pdata[i], identity);
    }
    return file;
}

struct elf_file *debug_files_find_shared(const struct debug_search *search,
                                         const struct elf_file *holder, Dwarf *dwarf) {
    const char *name = NULL;
    const void *build_id = NULL;
    ssize_t size = dwelf_dwarf_gnu_debugaltlink(dwarf, &name, &build_id);
    if (size <= 0) return NULL;
    struct fingerprint wanted = {build_id, size, 0};
    g_autofree char *folder = g_path_get_dirname(holder->path);
    struct elf_file *file = find_by_build_id(search, &wanted);
    if (!file) file = try_path(g_canonicalize_filename(name, folder), &wanted);
    return file ? file : download(search, &wanted);
}
