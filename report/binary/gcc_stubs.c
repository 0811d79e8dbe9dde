// Finds gcc's stubs by their note and their code, and looks for a call of them.
#include "report/binary/gcc_stubs.h"

#include <string.h>

enum { STUB_SIZE = 20, STUB_ALIGNMENT = 64, STUB_SPACING = 128, SIZE_OF_ALL = 352 };
enum { CALL_OPCODE = 0xe8 };

static bool has_note(const struct elf_file *file) {
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_NOTE) continue;
        Elf_Data *notes = elf_getdata(section, NULL);
        GElf_Nhdr note;
        size_t name = 0, contents = 0;
        for (size_t at = 0; notes && (at = gelf_getnote(notes, at, &note, &name, &contents));) {
            if (note.n_namesz == sizeof "callprof" &&
                memcmp((const char *)notes->d_buf + name, "callprof", note.n_namesz) == 0) {
                return true;
            }
        }
    }
    return false;
}

struct code {
    Elf_Scn *section;
    const char *bytes;
    size_t size;
    uint64_t offset;
};

// Steps to the next section of code. Start with a zeroed `code`.
static bool next_code(const struct elf_file *file, struct code *code) {
    for (Elf_Scn *section = code->section; (section = elf_nextscn(file->elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || !(header.sh_flags & SHF_EXECINSTR)) continue;
        Elf_Data *data = elf_getdata(section, NULL);
        if (!data || !data->d_buf) continue;
        *code = (struct code){section, data->d_buf, data->d_size, header.sh_addr};
        return true;
    }
    return false;
}

// jmp *slot(%rip); endbr64; push %rax; push %rcx
static bool is_entry_stub(const char *bytes) {
    return memcmp(bytes, "\xff\x25", 2) == 0 &&
           memcmp(bytes + 6, "\xf3\x0f\x1e\xfa\x50\x51", 6) == 0;
}

// jmp *slot(%rip); endbr64; call ...; and a jump back to the start.
static bool is_exit_stub(const char *bytes) {
    return memcmp(bytes, "\xff\x25", 2) == 0 && memcmp(bytes + 6, "\xf3\x0f\x1e\xfa\xe8", 5) == 0 &&
           memcmp(bytes + 15, "\xe9\xec\xff\xff\xff", 5) == 0;
}

bool gcc_stubs_find(const struct elf_file *file, struct gcc_stubs *stubs) {
    if (!has_note(file)) return false;
    for (struct code code = {0}; next_code(file, &code);) {
        for (size_t at = 0; at + STUB_SPACING + STUB_SIZE <= code.size; at += STUB_ALIGNMENT) {
            const char *bytes = code.bytes + at;
            if (!is_entry_stub(bytes) || !is_exit_stub(bytes + STUB_SPACING)) continue;
            *stubs = (struct gcc_stubs){code.offset + at, code.offset + at + STUB_SPACING};
            return true;
        }
    }
    return false;
}

bool gcc_stubs_hold(const struct gcc_stubs *stubs, uint64_t offset) {
    return offset >= stubs->entry && offset < stubs->entry + SIZE_OF_ALL;
}

bool gcc_stubs_called_at(const struct gcc_stubs *stubs, const uint8_t *bytes, uint64_t offset) {
    // The padding just before the stubs is full of small numbers that would pass for distances.
    if (bytes[0] != CALL_OPCODE) return false;
    int32_t distance = 0;
    memcpy(&distance, bytes + 1, sizeof distance);
    uint64_t target = offset + GCC_STUB_CALL_SIZE + distance;
    return target == stubs->entry || target == stubs->exit;
}

// Either stub will do: a function may never return, and a linker may leave the call of the entry
// stub to go through the GOT.
static bool code_calls_stubs(const struct elf_file *file) {
    struct gcc_stubs stubs;
    if (!gcc_stubs_find(file, &stubs)) return false;
    for (struct code code = {0}; next_code(file, &code);) {
        for (size_t at = 0; at + GCC_STUB_CALL_SIZE <= code.size; at++) {
            if (gcc_stubs_called_at(&stubs, (const uint8_t *)code.bytes + at, code.offset + at))
                return true;
        }
    }
    return false;
}

static bool relocates_against_stub(const struct elf_file *file, Elf_Scn *section,
                                   const GElf_Shdr *header) {
    Elf_Scn *table = elf_getscn(file->elf, header->sh_link);
    GElf_Shdr table_header;
    if (!gelf_getshdr(table, &table_header)) return false;
    Elf_Data *symbols = elf_getdata(table, NULL), *relocations = elf_getdata(section, NULL);
    GElf_Rela relocation;
    for (int i = 0; gelf_getrela(relocations, i, &relocation); i++) {
        GElf_Sym symbol;
        if (!gelf_getsym(symbols, (int)GELF_R_SYM(relocation.r_info), &symbol)) continue;
        const char *name = elf_strptr(file->elf, table_header.sh_link, symbol.st_name);
        if (g_strcmp0(name, "__callprof_enter") == 0) return true;
    }
    return false;
}

static bool object_calls_stubs(const struct elf_file *file) {
    Elf_Scn *own = elf_file_section_named(file, ".rela.text.callprof_stubs");
    for (Elf_Scn *section = NULL; own && (section = elf_nextscn(file->elf, section));) {
        GElf_Shdr header, target;
        if (section == own || !gelf_getshdr(section, &header) || header.sh_type != SHT_RELA)
            continue;
        // An assembly file's debug information refers to the stubs too.
        bool is_code = gelf_getshdr(elf_getscn(file->elf, header.sh_info), &target) &&
                       (target.sh_flags & SHF_EXECINSTR);
        if (is_code && relocates_against_stub(file, section, &header)) return true;
    }
    return false;
}

bool gcc_stubs_are_called(const struct elf_file *file) {
    GElf_Ehdr header;
    if (!gelf_getehdr(file->elf, &header)) return false;
    return header.e_type == ET_REL ? object_calls_stubs(file) : code_calls_stubs(file);
}
