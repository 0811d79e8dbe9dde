# The two functions that code compiled with callprof.specs calls. gcc assembles this file into each
# object, and the linker keeps one copy in each program or library.
#
# Each jumps through a slot. The first call fills both slots: with the hooks of libcallprof.so if
# that is loaded, and otherwise with a bare return. Every register may be live, so none changes.
#
# Under --fast, the entry slot leads to code here that counts the frequent calls. A jump to another
# module and the return from it would add about a fifth to their cost.
#
# Programs that were built with this file must work with every later library. The table that it
# reads, in preload/life/handshake.c, therefore never changes. A library that counts in another way
# can leave the last two words of the table at 0.

# A Makefile may pass its flags twice.
.ifndef __return__

.att_syntax prefix

# A symbol that is merely weak can be fixed at null by the linker, so the library is found through
# a function that glibc has too. In a link without glibc there is none.
.weakref callprof_anchor, memfrob

.pushsection .text.callprof_stubs, "axG", @progbits, callprof_stubs, comdat

.macro callprof_stub name, slot
    .weak \name
    .hidden \name
    .type \name, @function
    .p2align 6
\name:
    .cfi_startproc
    jmp *\slot(%rip)
    .cfi_endproc
    .size \name, . - \name
.endm

.macro callprof_first_call label, stub
\label:
    .cfi_startproc
    endbr64
    call .Lcallprof_fill_slots
    jmp \stub
    .cfi_endproc
.endm

.macro callprof_push registers:vararg
    .irp register, \registers
    push %\register
    .cfi_adjust_cfa_offset 8
    .endr
.endm

.macro callprof_pop registers:vararg
    .irp register, \registers
    pop %\register
    .cfi_adjust_cfa_offset -8
    .endr
.endm

callprof_stub __callprof_enter, .Lcallprof_enter_slot

# This is hot_slots_count, of preload/counting/hot_slots.h. It follows the stub's jump directly, so
# that the library can cancel that. Above the two saved registers lie the hook's return address and
# the function's.
    .type __callprof_count, @function
__callprof_count:
    .cfi_startproc
    endbr64
    callprof_push rax, rcx
    mov .Lcallprof_hot_slots(%rip), %rcx
    mov 16(%rsp), %rax
    add 24(%rsp), %rax
    shl $5, %eax
    and %fs:8(%rcx), %eax
    add %fs:(%rcx), %rax
.Lcallprof_try_slot:
    mov 16(%rsp), %rcx
    cmp %rcx, (%rax)
    jne .Lcallprof_next_slot
    mov .Lcallprof_epoch(%rip), %rcx
    cmpq $0, 8(%rcx)
    jne .Lcallprof_is_not_routine  # recording is disabled
    mov (%rcx), %rcx
    add 24(%rsp), %rcx
    cmp %rcx, 8(%rax)
    jne .Lcallprof_next_slot
    cmpw $3000, 16(%rax)
    je .Lcallprof_is_not_routine  # the library may now give this call a direct shortcut,
    cmpw $10000, 16(%rax)
    je .Lcallprof_is_not_routine  # or else its site one
    incq 16(%rax)
    callprof_pop rcx, rax
    ret
    .cfi_adjust_cfa_offset 16
.Lcallprof_next_slot:
    cmpq $0, (%rax)
    lea 32(%rax), %rax
    jne .Lcallprof_try_slot
.Lcallprof_is_not_routine:
    callprof_pop rcx, rax
    jmp *.Lcallprof_library_enter(%rip)
    .cfi_endproc
    .size __callprof_count, . - __callprof_count

# The library and report/binary/gcc_stubs.c know this distance between the stubs.
    .org 128, 0xcc
callprof_stub __return__, .Lcallprof_leave_slot
callprof_first_call .Lcallprof_first_leave, __return__
callprof_first_call .Lcallprof_first_enter, __callprof_enter

.Lcallprof_fill_slots:
    .cfi_startproc
    callprof_push rax, rcx, rdx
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
    cmpq $0, 24(%rax)
    je .Lcallprof_store
    mov %rcx, .Lcallprof_library_enter(%rip)
    mov 16(%rax), %rcx
    mov %rcx, .Lcallprof_epoch(%rip)
    mov 24(%rax), %rcx
    mov %rcx, .Lcallprof_hot_slots(%rip)
    lea __callprof_count(%rip), %rcx
    jmp .Lcallprof_store
.Lcallprof_is_absent:
    lea .Lcallprof_do_nothing(%rip), %rcx
    mov %rcx, %rdx
.Lcallprof_store:
    mov %rcx, .Lcallprof_enter_slot(%rip)
    mov %rdx, .Lcallprof_leave_slot(%rip)
    callprof_pop rdx, rcx, rax
.Lcallprof_do_nothing:
    endbr64
    ret
    .cfi_endproc

# report/binary/gcc_stubs.c knows this size, and so tells these samples apart in a stripped file.
    .org 352, 0xcc

.section .data.callprof_stubs, "awG", @progbits, callprof_stubs, comdat
    .p2align 4
.Lcallprof_enter_slot:
    .quad .Lcallprof_first_enter
.Lcallprof_leave_slot:
    .quad .Lcallprof_first_leave
.Lcallprof_library_enter:
    .quad 0
.Lcallprof_epoch:  # its address
    .quad 0
.Lcallprof_hot_slots:  # their offset in a thread's storage
    .quad 0

# Tells `callprof check` of these hooks, even in a stripped file.
.section .note.callprof, "aG", @note, callprof_stubs, comdat
    .p2align 2
    .long 9, 0, 1  # the sizes of the name and the contents, and the type
    .asciz "callprof"
    .p2align 2

.popsection

.endif
