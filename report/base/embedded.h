// Puts a file of the source tree into the command.
#ifndef CALLPROF_EMBEDDED_H
#define CALLPROF_EMBEDDED_H

// Defines `name` as the text of the file at `path`, from the top of the tree. The Makefile has to
// name that file as a dependency, since the compiler does not see it.
#define EMBED_TEXT(name, path)                                                    \
    __asm__(".pushsection .rodata\n.globl " #name "\n" #name ":\n.incbin \"" path \
            "\"\n.byte 0\n.popsection\n");                                        \
    extern const char(name)[]

#endif
