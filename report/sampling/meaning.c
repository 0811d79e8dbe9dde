// Names sites as report/record/ names the functions that hooks count, so that both give one row.
#include "report/sampling/meaning.h"

#include "report/binary/gcc_stubs.h"
#include "report/binary/hook_names.h"
#include "symbolizer/debug_files.h"
#include "symbolizer/inlined.h"
#include "symbolizer/module.h"
#include "symbolizer/sorted_offsets.h"
#include "symbolizer/stubs.h"

enum { LONGEST_STUB = 16 };

struct module {
    struct symbolizer_module *symbols;
    char *build_id;
    enum code_role role;
    bool has_inlined_hooks;
    GArray *stubs;  // struct stub, by offset; NULL until one is sampled
    bool was_searched, has_gcc_stubs;
    struct gcc_stubs gcc_stubs;
};

static void free_module(void *item) {
    struct module *module = item;
    g_clear_pointer(&module->stubs, g_array_unref);
    g_free(module->build_id);
    g_free(module);
}

struct namer *namer_new(struct symbolizer *symbolizer) {
    struct namer namer = {
        .names = profile_new(),
        .symbolizer = symbolizer,
        .modules = g_hash_table_new_full(NULL, NULL, NULL, free_module),
        .by_file = g_hash_table_new(NULL, NULL),
        .inlined = g_hash_table_new(NULL, NULL),
        .meanings = g_ptr_array_new_with_free_func(g_free),
    };
    return g_memdup2(&namer, sizeof namer);
}

void namer_free(struct namer *namer) {
    profile_free(namer->names);
    g_hash_table_unref(namer->modules);
    g_hash_table_unref(namer->by_file);
    g_hash_table_unref(namer->inlined);
    g_ptr_array_unref(namer->meanings);
    g_free(namer);
}

static enum code_role role_of_module(const char *name) {
    static const char *const runtimes[] = {"libc.so",    "libc-",   "libpthread",   "ld-",
                                           "librt.so",   "[vdso]",  "libstdc++.",   "libc++.",
                                           "libgomp.so", "libomp.", "libgfortran.", "libgcc_s."};
    if (g_str_has_prefix(name, "libcallprof.so")) return CODE_OF_HOOKS;
    for (size_t i = 0; i < G_N_ELEMENTS(runtimes); i++) {
        if (g_str_has_prefix(name, runtimes[i])) return CODE_OF_RUNTIME;
    }
    return CODE_OF_PROGRAM;
}

static struct module *module_for(struct namer *namer, const struct module_identity *identity) {
    struct symbolizer_module *symbols = symbolizer_open(namer->symbolizer, identity);
    struct module *module = g_hash_table_lookup(namer->modules, symbols);
    if (module) return module;
    module = g_new(struct module, 1);
    *module = (struct module){
        .symbols = symbols,
        .build_id = build_id_text(identity->build_id, identity->build_id_size),
        .role = role_of_module(symbolizer_module_name(symbols)),
    };
    g_hash_table_insert(namer->modules, symbols, module);
    return module;
}

static struct module *module_of(struct namer *namer, const struct code_file *file) {
    struct module *module = g_hash_table_lookup(namer->by_file, file);
    if (module) return module;
    module = module_for(namer, &file->identity);
    g_autofree char *handle = g_strdup_printf("/proc/self/fd/%d", file->descriptor);
    if (file->descriptor >= 0) symbolizer_hold(module->symbols, handle);
    g_hash_table_insert(namer->by_file, (void *)file, module);
    return module;
}

static int compare_stubs(const void *left, const void *right) {
    return COMPARE(((const struct stub *)left)->offset, ((const struct stub *)right)->offset);
}

static bool is_stub_of_hook(struct module *module, uint64_t offset) {
    if (!module->stubs) {
        const struct elf_file *code = symbolizer_module_code(module->symbols);
        g_autoptr(GArray) slots = stubs_read_slots(code);
        module->stubs = stubs_find(code, slots);
        g_array_sort(module->stubs, compare_stubs);
    }
    guint count = count_starting_by(module->stubs, offset);
    const struct stub *stub = count ? &g_array_index(module->stubs, struct stub, count - 1) : NULL;
    return stub && offset - stub->offset < LONGEST_STUB && hook_role_of(stub->slot.symbol);
}

static bool is_in_gcc_stubs(struct module *module, uint64_t offset) {
    if (!module->was_searched) {
        const struct elf_file *code = symbolizer_module_code(module->symbols);
        module->has_gcc_stubs = code && gcc_stubs_find(code, &module->gcc_stubs);
        module->was_searched = true;
    }
    return module->has_gcc_stubs && gcc_stubs_hold(&module->gcc_stubs, offset);
}

static enum code_role role_of_site(struct module *module, const struct code_site *site) {
    static const char *const wrappers[] = {"dlclose", "makecontext", "_dl_find_object", NULL};
    if (site->is_in_plt) {
        return is_stub_of_hook(module, site->offset) ? CODE_OF_HOOKS : CODE_OF_PASSAGE;
    }
    if (site->ends_handler) return CODE_OF_PASSAGE;
    if (module->role == CODE_OF_HOOKS) {
        const char *linkage = symbolizer_lookup_name(module->symbols, site->offset)->linkage;
        return g_strv_contains(wrappers, linkage) ? CODE_OF_PASSAGE : CODE_OF_HOOKS;
    }
    return is_in_gcc_stubs(module, site->offset) ? CODE_OF_HOOKS : module->role;
}

static uint32_t add_unknown(struct namer *namer, const struct module *module) {
    const char *file = symbolizer_module_name(module->symbols);
    g_autofree char *name = file[0] == '[' ? g_strdup(file) : g_strdup_printf("[%s]", file);
    struct function function = {
        .func = name, .signature = name, .module = file, .build_id = module->build_id};
    return profile_add_function(namer->names, &function);
}

static uint32_t add_function(struct namer *namer, const struct module *module, uint64_t start) {
    start = symbolizer_original(module->symbols, symbolizer_whole(module->symbols, start));
    // Reading the C library's DWARF takes longer than a short run does.
    const struct symbol *symbol = module->role == CODE_OF_RUNTIME
                                      ? symbolizer_lookup_name(module->symbols, start)
                                      : symbolizer_lookup(module->symbols, start);
    struct function function = {
        .func = symbol->func,
        .signature = symbol->signature,
        .linkage = symbol->linkage,
        .file = symbol->file,
        .line = symbol->line,
        .module = symbolizer_module_name(module->symbols),
        .build_id = module->build_id,
        .offset = start,
    };
    return profile_add_function(namer->names, &function);
}

// Without a symbol, .eh_frame still tells where the function begins. The loader's entry point,
// which most runs are sampled under, has neither and is not worth reading the loader's DWARF for.
static uint32_t function_around(struct namer *namer, const struct module *module,
                                const struct code_site *site) {
    bool may_have_name =
        module->role != CODE_OF_RUNTIME || symbolizer_has_symbol(module->symbols, site->offset);
    uint64_t start =
        may_have_name ? symbolizer_lookup_name(module->symbols, site->offset)->start : 0;
    if (!start) start = site->function_start;
    return start ? add_function(namer, module, start) : add_unknown(namer, module);
}

void namer_note_inlined_hook(struct namer *namer, const struct module_identity *host,
                             uint64_t hook_offset, const struct module_identity *owner,
                             uint64_t offset) {
    struct module *module = module_for(namer, host);
    const struct module *owners = module_for(namer, owner);
    const struct symbol *symbol = symbolizer_lookup(owners->symbols, offset);
    struct inlined_frame frames[MOST_INLINED_FRAMES];
    size_t count = symbolizer_inlined(module->symbols, hook_offset - 1, frames);
    for (size_t i = 0; i < count && !symbol->is_plt_stub; i++) {
        // Optimisation can merge the code of two inlined calls, which DWARF then gives to only one.
        if (frames[i].line && symbol->line && frames[i].line != symbol->line) continue;
        module->has_inlined_hooks = true;
        g_hash_table_insert(namer->inlined, (void *)frames[i].origin,
                            GUINT_TO_POINTER(add_function(namer, owners, offset)));
        return;
    }
}

static uint32_t find_inlined(const struct namer *namer, const struct module *module,
                             uint64_t offset, uint32_t ids[MOST_INLINED_FRAMES]) {
    if (!module->has_inlined_hooks) return 0;
    struct inlined_frame frames[MOST_INLINED_FRAMES];
    size_t count = symbolizer_inlined(module->symbols, offset, frames);
    uint32_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        ids[kept] = GPOINTER_TO_UINT(g_hash_table_lookup(namer->inlined, frames[i].origin));
        kept += ids[kept] != NO_FUNCTION;
    }
    return kept;
}

bool function_is_runtime(const struct function *function) {
    return role_of_module(function->module) == CODE_OF_RUNTIME;
}

bool function_starts_threads(const struct function *function) {
    static const char *const names[] = {"__libc_start_main", "__libc_start_main_impl",
                                        "__libc_start_call_main", "start_thread", NULL};
    return g_strv_contains(names, function->func);
}

static struct meaning *find_meaning(struct namer *namer, struct code_site *site) {
    if (site->meaning) return site->meaning;
    struct module *module = module_of(namer, site->file);
    // The symbolizer's mapping of it would show other contents, or raise SIGBUS.
    bool is_readable = !code_file_has_changed(site->file);
    struct meaning found = {.role = is_readable ? role_of_site(module, site) : module->role,
                            .has_line = !is_readable || module->role == CODE_OF_RUNTIME,
                            .file = ""};
    uint32_t functions[MOST_INLINED_FRAMES + 1];
    if (found.role == CODE_OF_PROGRAM || found.role == CODE_OF_RUNTIME) {
        uint32_t id =
            is_readable ? function_around(namer, module, site) : add_unknown(namer, module);
        if (is_readable) found.count = find_inlined(namer, module, site->offset, functions);
        functions[found.count++] = id;
        found.starts_threads = function_starts_threads(profile_function(namer->names, id));
    }
    struct meaning *meaning = g_malloc(sizeof found + found.count * sizeof *functions);
    *meaning = found;
    memcpy(meaning->functions, functions, found.count * sizeof *functions);
    g_ptr_array_add(namer->meanings, meaning);
    return site->meaning = meaning;
}

const struct meaning *namer_meaning(struct namer *namer, struct code_site *site) {
    return find_meaning(namer, site);
}

const struct meaning *namer_meaning_with_line(struct namer *namer, struct code_site *site) {
    struct meaning *meaning = find_meaning(namer, site);
    if (meaning->has_line) return meaning;
    meaning->has_line = true;
    if (code_file_has_changed(site->file)) return meaning;
    struct symbolizer_module *symbols = module_of(namer, site->file)->symbols;
    struct source_index *sources = binary_sources(symbolizer_module_binary(symbols));
    if (!sources) return meaning;
    struct source_position position = source_index_position(sources, site->offset);
    meaning->file = profile_text(namer->names, position.file);
    meaning->line = position.line;
    return meaning;
}

uint32_t namer_marked_row(struct namer *namer, enum marked_row row) {
    static const char *const names[MARKED_ROWS] = {
        [ROW_KERNEL] = "[kernel]", [ROW_CUT_STACK] = "[cut stack]", [ROW_UNKNOWN] = "[unknown]"};
    if (!namer->marked_rows[row]) {
        struct function function = {.func = names[row], .signature = names[row]};
        if (row == ROW_KERNEL) function.module = names[row];
        namer->marked_rows[row] = profile_add_function(namer->names, &function);
    }
    return namer->marked_rows[row];
}

void namer_warn(struct namer *namer, const struct code_file *file, struct profile *profile) {
    const struct module *module = module_of(namer, file);
    if (module->role != CODE_OF_PROGRAM) return;
    if (code_file_has_changed(file)) {
        return profile_warn(profile, WARNING_MISSING_SYMBOLS,
                            "%s was written over during the run, so some of its time has no names",
                            file->identity.path);
    }
    const char *problem = symbolizer_module_problem(module->symbols);
    if (problem) profile_warn(profile, WARNING_MISSING_SYMBOLS, "%s", problem);
}
