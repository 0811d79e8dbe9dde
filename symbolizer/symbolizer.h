// Turns a module and an offset into a name, a file and a line. Knows nothing of profiles.
//
// An offset is an address as the ELF file states it: the run-time address less the load bias.
// Every string and struct returned here belongs to the symbolizer and lasts until it is freed.
// A symbolizer is used by one thread at a time.
#ifndef CALLPROF_SYMBOLIZER_H
#define CALLPROF_SYMBOLIZER_H

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct symbolizer;
struct symbolizer_module;

// An ELF file as it was during the run.
struct module_identity {
    const char *path;  // absolute; empty when the code belonged to no file
    const uint8_t *build_id;
    size_t build_id_size;  // 0 when it has none; the next two fields then tell a rebuilt file
    uint64_t file_size;    // 0 when unknown
    int64_t modified_ns;
};

// Every string is non-null, valid UTF-8 (other bytes appear as \xNN).
struct symbol {
    const char *func;       // `geo::area`; with no symbol, `module+0xoffset`
    const char *signature;  // `geo::area(int, int)`; in C and Fortran, the same as func
    const char *linkage;    // the name in the symbol table; empty when there is none
    const char *file;       // empty when unknown
    unsigned line;          // 0 when unknown
    bool is_plt_stub;       // the offset is a stub for `linkage`, which another module defines
    uint64_t start, size;   // of the function's code; 0 when unknown
};

// Nothing is fetched from a debuginfod server unless `use_debuginfod` is set.
struct symbolizer *symbolizer_new(bool use_debuginfod);
void symbolizer_free(struct symbolizer *symbolizer);

typedef struct symbolizer Symbolizer;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Symbolizer, symbolizer_free)

// Never fails: a missing or rebuilt file gives a module that has a problem and no names. Equal
// identities give the same module, and the file is only read once something is asked of it.
struct symbolizer_module *symbolizer_open(struct symbolizer *symbolizer,
                                          const struct module_identity *identity);

// Keeps the module's file open by way of `path`, so that it can be read after it has been deleted
// or replaced. False if another file or none is there, or if too many are held.
bool symbolizer_hold(struct symbolizer_module *module, const char *path);

// Files stay mapped once they have been read, and one that is written over then shows other
// contents, or raises SIGBUS. This forgets what was read of those, and frees their symbols.
void symbolizer_forget_overwritten(struct symbolizer *symbolizer);

// The file's name without its folder, as valid UTF-8.
const char *symbolizer_module_name(const struct symbolizer_module *module);

// A sentence that names the file, why names or lines are missing (deleted, rebuilt, stripped, no
// debug information) and the remedy; NULL when all is well.
const char *symbolizer_module_problem(struct symbolizer_module *module);

// The function that holds `offset`. Never NULL; each offset is resolved once.
const struct symbol *symbolizer_lookup(struct symbolizer_module *module, uint64_t offset);

// The same, but much cheaper in a large module: `file` and `line` may be left unknown.
const struct symbol *symbolizer_lookup_name(struct symbolizer_module *module, uint64_t offset);

// Whether a symbol holds `offset`. For an offset that none does, the two above read all the DWARF.
bool symbolizer_has_symbol(struct symbolizer_module *module, uint64_t offset);

// The compiler can emit a function several times, as `parse` and `parse.constprop.0`. This gives
// one offset for all of them, which for any other function is `offset` itself.
uint64_t symbolizer_original(struct symbolizer_module *module, uint64_t offset);

// The name under which the function at `offset` was defined, whichever alias its row has.
const char *symbolizer_source_name(struct symbolizer_module *module, uint64_t offset);

// The source file that was compiled into the function at `offset`; NULL when unknown.
const char *symbolizer_unit(struct symbolizer_module *module, uint64_t offset);

// If the linker folded several functions into the one at `offset`, a list of them for people, such
// as `get_x = get_y`. Otherwise NULL.
const char *symbolizer_folded(struct symbolizer_module *module, uint64_t offset);

// Whether the function `linkage` is a C++20 coroutine that clang compiled.
bool symbolizer_is_clang_coroutine(struct symbolizer_module *module, const char *linkage);

// Finds where `module` defines the exported function `linkage`; false when it does not.
bool symbolizer_find_export(struct symbolizer_module *module, const char *linkage,
                            uint64_t *offset);

// Visits every function in the symbol table, PLT stubs that stand for a function's address
// included, but not compiler-made fragments such as `.cold`. `func` and `signature` are as
// symbolizer_lookup gives them.
typedef void symbolizer_visitor(uint64_t offset, const char *func, const char *signature,
                                void *context);
void symbolizer_each_function(struct symbolizer_module *module, symbolizer_visitor *visit,
                              void *context);

#endif
