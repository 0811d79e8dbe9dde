// Looks through the dynamic symbols of loaded modules.
#include "preload/system/loader_list.h"

#include "preload/system/text.h"

// A strong reference would make the library depend on the loader by name.
#pragma weak _r_debug

struct gnu_hash {
    uint32_t bucket_count, first_hashed, filter_words, filter_shift;
    uint64_t filter[];  // followed by the buckets, and by a word for each hashed symbol
};

const struct link_map *loader_list_first(void) {
    return _r_debug.r_map;
}

static const void *table_of(const struct link_map *module, int64_t tag) {
    for (const Elf64_Dyn *entry = module->l_ld; entry && entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag != tag) continue;
        // glibc adds the bias in place, unless the section is read-only.
        uintptr_t address = entry->d_un.d_ptr;
        return (const void *)(address < module->l_addr ? address + module->l_addr : address);
    }
    return NULL;
}

static const Elf64_Sym *symbol_if_named(const struct link_map *module, uint32_t index,
                                        const char *name) {
    const Elf64_Sym *symbol = (const Elf64_Sym *)table_of(module, DT_SYMTAB) + index;
    const char *names = table_of(module, DT_STRTAB);
    const char *rest = text_after(names + symbol->st_name, name);
    return rest && !*rest ? symbol : NULL;
}

// The newer table leaves out the imports, which come first. The older one counts all symbols.
bool loader_list_imports(const struct link_map *module, const char *name) {
    const struct gnu_hash *newer = table_of(module, DT_GNU_HASH);
    const uint32_t *older = table_of(module, DT_HASH);
    uint32_t count = older ? older[1] : 0;
    if (newer) count = newer->first_hashed;
    for (uint32_t i = 1; i < count; i++) {
        const Elf64_Sym *symbol = symbol_if_named(module, i, name);
        if (symbol) return symbol->st_shndx == SHN_UNDEF;
    }
    return false;
}

static void *definition_in(const struct link_map *module, const char *name) {
    const struct gnu_hash *table = table_of(module, DT_GNU_HASH);
    if (!table) return NULL;
    uint32_t hash = 5381;
    for (const char *letter = name; *letter; letter++) hash = hash * 33 + (uint8_t)*letter;
    const uint32_t *buckets = (const uint32_t *)(table->filter + table->filter_words);
    const uint32_t *words = buckets + table->bucket_count;
    for (uint32_t i = buckets[hash % table->bucket_count]; i != 0; i++) {
        const Elf64_Sym *symbol = symbol_if_named(module, i, name);
        if (symbol && symbol->st_shndx != SHN_UNDEF)
            return (void *)(module->l_addr + symbol->st_value);
        if (words[i - table->first_hashed] & 1) break;  // the last of its bucket
    }
    return NULL;
}

void *loader_list_next_definition(const char *name) {
    bool is_after_own = false;
    for (const struct link_map *module = loader_list_first(); module; module = module->l_next) {
        bool is_libc = definition_in(module, "gnu_get_libc_version") != NULL;
        void *definition = is_after_own || is_libc ? definition_in(module, name) : NULL;
        if (definition || is_libc) return definition;
        is_after_own |= module->l_ld == _DYNAMIC;
    }
    return NULL;
}
