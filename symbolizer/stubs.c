// Reads relocations, and decodes the stubs that each linker writes.
#include "symbolizer/stubs.h"

#include "symbolizer/sorted_offsets.h"

static int compare_slots(const void *left, const void *right) {
    const struct slot *a = left;
    const struct slot *b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static void add_slots(GArray *slots, const struct elf_file *file, Elf_Scn *section,
                      const GElf_Shdr *header) {
    Elf_Scn *symbols = elf_getscn(file->elf, header->sh_link);
    GElf_Shdr symbols_header;
    if (!gelf_getshdr(symbols, &symbols_header)) return;
    Elf_Data *symbol_data = elf_getdata(symbols, NULL);
    Elf_Data *relocations = elf_getdata(section, NULL);
    GElf_Rela relocation;
    for (int i = 0; gelf_getrela(relocations, i, &relocation); i++) {
        struct slot slot = {.offset = relocation.r_offset};
        uint64_t type = GELF_R_TYPE(relocation.r_info);
        int number = (int)GELF_R_SYM(relocation.r_info);
        GElf_Sym symbol;
        if (type == R_X86_64_IRELATIVE || type == R_AARCH64_IRELATIVE) {
            slot.resolver = relocation.r_addend;
        } else if (number && gelf_getsym(symbol_data, number, &symbol)) {
            slot.symbol = elf_strptr(file->elf, symbols_header.sh_link, symbol.st_name);
        }
        if (slot.symbol || slot.resolver) g_array_append_val(slots, slot);
    }
}

GArray *stubs_read_slots(const struct elf_file *file) {
    GArray *slots = g_array_new(FALSE, FALSE, sizeof(struct slot));
    for (Elf_Scn *section = NULL; file && (section = elf_nextscn(file->elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_RELA) continue;
        if (header.sh_flags & SHF_ALLOC) add_slots(slots, file, section, &header);
    }
    g_array_sort(slots, compare_slots);
    return slots;
}

struct code {
    const uint8_t *bytes;
    size_t size;
    uint64_t offset;
};

// A decoder tells whether a stub's jump is at `at`, and then sets the two offsets of `stub`.
typedef bool stub_decoder(const struct code *code, size_t at, struct stub *stub);

// Where an instruction of `size` bytes that begins with `start` begins, if it ends at `at`.
static size_t step_back(const struct code *code, size_t at, const char *start, size_t size) {
    bool is_there = at >= size && memcmp(code->bytes + at - size, start, strlen(start)) == 0;
    return is_there ? at - size : at;
}

// [endbr64] [mov $number, %r11d] [bnd] jmp *slot(%rip)
static bool decode_x86_64(const struct code *code, size_t at, struct stub *stub) {
    int32_t distance = 0;
    if (at + 6 > code->size || memcmp(code->bytes + at, "\xff\x25", 2) != 0) return false;
    memcpy(&distance, code->bytes + at + 2, sizeof distance);
    stub->slot.offset = code->offset + at + 6 + distance;
    if (at % 8 != 0) {
        at = step_back(code, at, "\xf2", 1);
        at = step_back(code, at, "\x41\xbb", 6);
        at = step_back(code, at, "\xf3\x0f\x1e\xfa", 4);
    }
    stub->offset = code->offset + at;
    return true;
}

// [bti c] adrp x16, slot; ldr x17, [x16, :lo12:slot]
static bool decode_aarch64(const struct code *code, size_t at, struct stub *stub) {
    uint32_t words[2];
    if (at % 4 != 0 || at + sizeof words > code->size) return false;
    memcpy(words, code->bytes + at, sizeof words);
    if ((words[0] & 0x9f00001f) != 0x90000010 || (words[1] & 0xffc003ff) != 0xf9400211) {
        return false;
    }
    uint32_t pages = (words[0] >> 5 & 0x7ffff) << 2 | (words[0] >> 29 & 3);
    int64_t distance = (int64_t)((int32_t)(pages << 11) >> 11) * 4096;
    uint64_t page = ((code->offset + at) & ~UINT64_C(4095)) + distance;
    stub->slot.offset = page + (uint64_t)(words[1] >> 10 & 0xfff) * 8;
    stub->offset = code->offset + step_back(code, at, "\x5f\x24\x03\xd5", 4);
    return true;
}

static void add_stubs(GArray *stubs, Elf_Scn *section, stub_decoder *decode, GArray *slots) {
    GElf_Shdr header;
    Elf_Data *data = elf_getdata(section, NULL);
    if (!data || !data->d_buf || !gelf_getshdr(section, &header)) return;
    struct code code = {data->d_buf, data->d_size, header.sh_addr};
    for (size_t at = 0; at < code.size; at++) {
        struct stub stub;
        guint count = decode(&code, at, &stub) ? count_starting_by(slots, stub.slot.offset) : 0;
        if (count == 0) continue;
        const struct slot *slot = &g_array_index(slots, struct slot, count - 1);
        if (slot->offset != stub.slot.offset) continue;
        stub.slot = *slot;
        g_array_append_val(stubs, stub);
    }
}

GArray *stubs_find(const struct elf_file *file, GArray *slots) {
    static const char *const sections[] = {".plt", ".plt.sec", ".plt.got", ".iplt"};
    GArray *stubs = g_array_new(FALSE, FALSE, sizeof(struct stub));
    GElf_Ehdr header;
    if (!file || !gelf_getehdr(file->elf, &header)) return stubs;
    if (header.e_machine != EM_X86_64 && header.e_machine != EM_AARCH64) return stubs;
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        add_stubs(stubs, elf_file_section_named(file, sections[i]),
                  header.e_machine == EM_X86_64 ? decode_x86_64 : decode_aarch64, slots);
    }
    return stubs;
}
