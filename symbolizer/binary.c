// Opens a module's files, refuses those that are not what ran, and explains what is missing.
#include "symbolizer/binary.h"

static bool is_what_ran(const struct elf_file *file, const struct module_identity *identity) {
    if (identity->build_id_size > 0) {
        return elf_file_has_build_id(file, identity->build_id, identity->build_id_size);
    }
    if (identity->file_size == 0) return true;
    const struct timespec *modified = &file->status.st_mtim;
    return (uint64_t)file->status.st_size == identity->file_size &&
           modified->tv_sec * INT64_C(1000000000) + modified->tv_nsec == identity->modified_ns;
}

static struct elf_file *open_if_it_ran(const struct module_identity *identity, const char *path) {
    struct elf_file *file = elf_file_open(path, NULL);
    if (file && !is_what_ran(file, identity)) g_clear_pointer(&file, elf_file_close);
    return file;
}

bool binary_is_at(const struct module_identity *identity, const char *path) {
    struct elf_file *file = open_if_it_ran(identity, path);
    bool is_there = file != NULL;
    elf_file_close(file);
    return is_there;
}

static void open_code(struct binary *binary, const struct module_identity *identity) {
    g_autoptr(GError) error = NULL;
    binary->code = elf_file_open(identity->path, &error);
    if (g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOENT)) {
        binary->why_no_code = g_strdup("was deleted or moved since the run");
    } else if (!binary->code) {
        binary->why_no_code = g_strdup_printf("cannot be read (%s)", error->message);
    } else if (!is_what_ran(binary->code, identity)) {
        binary->why_no_code = g_strdup("was rebuilt since the run");
        g_clear_pointer(&binary->code, elf_file_close);
    }
}

static bool describes_itself(const struct elf_file *file) {
    return elf_file_debug_info(file) && elf_file_section_of_type(file, SHT_SYMTAB);
}

struct binary *binary_open(const struct module_identity *identity, const char *spare_path,
                           const struct debug_search *search) {
    struct binary *binary = g_new0(struct binary, 1);
    binary->search = search;
    binary->has_build_id = identity->build_id_size > 0;
    open_code(binary, identity);
    if (!binary->code && spare_path) binary->code = open_if_it_ran(identity, spare_path);
    if (!binary->code) binary->code = debug_files_find_copy(search, identity);
    if (!describes_itself(binary->code)) {
        binary->debug = debug_files_find(search, identity, binary->code);
    }
    binary->symbols = symbol_table_new(binary->code, binary->debug);
    return binary;
}

void binary_free(struct binary *binary) {
    source_index_free(binary->sources);
    symbol_table_free(binary->symbols);
    g_clear_pointer(&binary->described, symbol_table_free);
    elf_file_close(binary->debug);
    elf_file_close(binary->code);
    g_free(binary->why_no_code);
    g_free(binary);
}

static const struct elf_file *dwarf_holder(const struct binary *binary) {
    return elf_file_debug_info(binary->debug) ? binary->debug : binary->code;
}

bool binary_is_complete(const struct binary *binary) {
    return binary->code && binary->symbols->has_local_symbols &&
           elf_file_debug_info(dwarf_holder(binary));
}

struct source_index *binary_sources(struct binary *binary) {
    if (!binary->has_sought_sources) {
        binary->has_sought_sources = true;
        binary->sources = source_index_new(dwarf_holder(binary), binary->search);
    }
    return binary->sources;
}

const struct symbol_table *binary_described(struct binary *binary) {
    if (!binary->described) binary->described = symbol_table_from_dwarf(binary_sources(binary));
    return binary->described;
}

// Whether libdw reads zstd depends on how it was built, so only trying can tell.
static bool has_unreadable_compression(struct binary *binary, Elf_Scn *debug_info) {
    GElf_Chdr header;
    return gelf_getchdr(debug_info, &header) && header.ch_type != ELFCOMPRESS_ZLIB &&
           !binary_sources(binary);
}

static const char *missing_information(struct binary *binary) {
    Elf_Scn *debug_info = elf_file_debug_info(dwarf_holder(binary));
    if (!debug_info && !binary->symbols->has_local_symbols) {
        return "is stripped, so only exported functions have names; use an unstripped build or "
               "install its debug file";
    }
    if (!debug_info && !binary->symbols->has_start_up_symbols) {
        return "has no debug information, so files and lines are missing, and so are the names of "
               "static functions if it was linked with -x; build with -g";
    }
    if (!debug_info)
        return "has no debug information, so files and lines are missing; build with -g";
    if (has_unreadable_compression(binary, debug_info)) {
        return "has debug information compressed in a way that this libdw cannot read, so files "
               "and "
               "lines are missing; link with --compress-debug-sections=zlib";
    }
    if (binary->has_sought_sources && !binary->sources) {
        return "has damaged or incomplete debug information, so files and lines are missing; "
               "rebuild it or reinstall its debug files";
    }
    return NULL;
}

char *binary_problem(struct binary *binary, const char *path) {
    if (binary->code) {
        const char *missing = missing_information(binary);
        return missing ? g_strdup_printf("%s %s", path, missing) : NULL;
    }
    if (binary->debug) {
        return g_strdup_printf("%s %s; its names come from the matching debug file %s", path,
                               binary->why_no_code, binary->debug->path);
    }
    // Names are stored with the profile, so putting the file back afterwards would not help.
    const char *remedy = binary->has_build_id
                             ? ", or with a copy of it in a folder that CALLPROF_DEBUG_PATH names"
                             : "";
    return g_strdup_printf(
        "%s %s, so its functions have no names; profile again with the file left in place%s", path,
        binary->why_no_code, remedy);
}
