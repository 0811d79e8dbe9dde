# The two functions that code compiled with callprof.specs calls. gcc assembles this file into each
# object, and the linker keeps one copy in each program or library.
#
# Each jumps through a slot. The first call fills both slots: with the hooks of libcallprof.so if
# that is loaded, and otherwise with a bare return. Every register may be live, so none changes.
#
# Programs that were built with this file must work with every later library. The table that it
# reads, in preload/life/handshake.c, therefore never changes.

# A Makefile may pass its flags twice.
.ifndef __return__

.att_syntax prefix

# A symbol that is merely weak can be fixed at null by the linker, so the library is found through
# a function that glibc has too. In a link without glibc there is none.
.weakref callprof_anchor, memfrob

.pushsection .text.callprof_stubs, "axG", @progbits, callprof_stubs, comdat

.macro callprof_stub name, slot, first_call
    .weak \name
    .hidden \name
    .type \name, @function
    .p2align 4
\name:
    .cfi_startproc
    jmp *\slot(%rip)
\first_call:
    endbr64
    call .Lcallprof_fill_slots
    jmp \name
    .cfi_endproc
    .size \name, . - \name
.endm

callprof_stub __callprof_enter, .Lcallprof_enter_slot, .Lcallprof_first_enter
callprof_stub __return__, .Lcallprof_leave_slot, .Lcallprof_first_leave

.Lcallprof_fill_slots:
    .cfi_startproc
    .irp register, rax, rcx, rdx
    push %\register
    .cfi_adjust_cfa_offset 8
    .endr
    mov callprof_anchor@GOTPCREL(%rip), %rax
    test %rax, %rax
    jz .Lcallprof_is_absent
    movabs $0x666f72706c6c6163, %rcx  # "callprof"
    cmp %rcx, 16(%rax)
    jne .Lcallprof_is_absent
    movslq 24(%rax), %rcx
    movslq 28(%rax), %rdx
    add %rax, %rcx
    add %rax, %rdx
    add 32(%rax), %rax
    add (%rax), %rcx
    add 8(%rax), %rdx
    jmp .Lcallprof_store
.Lcallprof_is_absent:
    lea .Lcallprof_do_nothing(%rip), %rcx
    mov %rcx, %rdx
.Lcallprof_store:
    mov %rcx, .Lcallprof_enter_slot(%rip)
    mov %rdx, .Lcallprof_leave_slot(%rip)
    .irp register, rdx, rcx, rax
    pop %\register
    .cfi_adjust_cfa_offset -8
    .endr
.Lcallprof_do_nothing:
    endbr64
    ret
    .cfi_endproc

.section .data.callprof_stubs, "awG", @progbits, callprof_stubs, comdat
    .p2align 4
.Lcallprof_enter_slot:
    .quad .Lcallprof_first_enter
.Lcallprof_leave_slot:
    .quad .Lcallprof_first_leave

# Tells `callprof check` of these hooks, even in a stripped file.
.section .note.callprof, "aG", @note, callprof_stubs, comdat
    .p2align 2
    .long 9, 0, 1  # the sizes of the name and the contents, and the type
    .asciz "callprof"
    .p2align 2

.popsection

.endif
