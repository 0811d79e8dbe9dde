// Reads an ELF file's headers and symbols.
#include "report/binary/inspection.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <sys/stat.h>
#include <unistd.h>

#include "report/model/error.h"

static bool has_interpreter(Elf *elf) {
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
        if (segment.p_type == PT_INTERP) return true;
    }
    return false;
}

static void read_symbols(Elf *elf, Elf_Scn *section, const GElf_Shdr *header,
                         struct inspection *inspection) {
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Sym symbol;
    for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
        const char *name = elf_strptr(elf, header->sh_link, symbol.st_name);
        if (g_strcmp0(name, "__cyg_profile_func_enter") != 0) continue;
        *(symbol.st_shndx == SHN_UNDEF ? &inspection->calls_hooks : &inspection->defines_hooks) =
            true;
    }
}

static void read_elf(Elf *elf, struct inspection *inspection) {
    inspection->is_static = !has_interpreter(elf);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_DYNSYM) {
            read_symbols(elf, section, &header, inspection);
        }
    }
}

bool inspect_binary(const char *path, struct inspection *inspection, GError **error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) return fail(error, "cannot read %s: %s", path, g_strerror(errno));
    struct stat status = {0};
    fstat(descriptor, &status);
    *inspection = (struct inspection){
        .is_privileged = ((status.st_mode & S_ISUID) && status.st_uid != getuid()) ||
                         ((status.st_mode & S_ISGID) && status.st_gid != getgid()),
    };
    elf_version(EV_CURRENT);
    Elf *elf = S_ISREG(status.st_mode) ? elf_begin(descriptor, ELF_C_READ_MMAP, NULL) : NULL;
    bool is_elf = elf && elf_kind(elf) == ELF_K_ELF;
    if (is_elf) read_elf(elf, inspection);
    elf_end(elf);
    close(descriptor);
    return is_elf || fail(error, "%s is not an ELF program or library", path);
}
