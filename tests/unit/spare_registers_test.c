// Which registers x86-64 code overwrites before it reads them. The bytes are those of GNU as.
#include "preload/counting/spare_registers.h"

#include <glib.h>
#include <string.h>

#include "tests/support/suite.h"

enum { RAX = 1, RCX = 2, RDX = 4, RBX = 8, RSI = 0x40, R8 = 0x100, R9 = 0x200, R11 = 0x800 };
enum { BREAKPOINT = 0xcc };

// Several end by setting rsi, which is found only if what precedes it has the right length.
static const struct example {
    const char *assembly, *bytes;
    register_set spare;
} examples[] = {
    {"mov 0x70(%rdi),%rax; lea 0x10(%rax),%rdx", "48 8b 47 70 48 8d 50 10", RAX | RDX},
    {"mov %rcx,%r9; mov 0x28(%rdi),%ecx", "49 89 c9 8b 4f 28", R9},
    {"mov (%rax),%rax", "48 8b 00", 0},
    {"mov (%rdi,%r8,8),%r8; mov (%r9,%rdi),%r9", "4e 8b 04 c7 4d 8b 0c 39", 0},
    {"mov %rcx,(%rdx); mov $1,%ecx; mov $1,%edx", "48 89 0a b9 01 00 00 00 ba 01 00 00 00", 0},
    {"push %r11; push %rbx; mov %rdi,%r11; mov %rdi,%rbx", "41 53 53 49 89 fb 48 89 fb", 0},
    {"xor %eax,%eax; xor %r11d,%r11d", "31 c0 45 31 db", RAX | R11},
    {"xor %r8d,%eax; xor %eax,%eax", "44 31 c0 31 c0", 0},
    {"add %edi,%ecx; mov %edi,%ecx; test %edx,%edi; mov %edi,%edx", "01 f9 89 f9 85 d7 89 fa", 0},
    {"shl $4,%rcx; mov %edi,%ecx; mov %edi,%esi", "48 c1 e1 04 89 f9 89 fe", RSI},
    {"sub $0x1000,%rsp; mov %edi,%esi", "48 81 ec 00 10 00 00 89 fe", RSI},
    {"cmpl $1,0x100(%rsp); mov %edi,%esi", "83 bc 24 00 01 00 00 01 89 fe", RSI},
    {"mov 0(%rip),%r8; mov %edi,%esi", "4c 8b 05 00 00 00 00 89 fe", R8 | RSI},
    {"lea 0(,%rdi,8),%rbx; mov %edi,%esi", "48 8d 1c fd 00 00 00 00 89 fe", RBX | RSI},
    {"movabs $-1,%r9; mov %edi,%esi", "49 b9 ff ff ff ff ff ff ff ff 89 fe", R9 | RSI},
    {"movzbl (%rdi),%eax; movslq %edi,%rcx", "0f b6 07 48 63 cf", RAX | RCX},
    {"movzbl %ah,%edx; mov %edi,%eax", "0f b6 d4 89 f8", 0},
    {"mov %di,%ax", "66 89 f8", 0},
    {"mov %dil,%al", "40 88 f8", 0},
    {"cmove %edi,%eax", "0f 44 c7", 0},
    {"mul %rdi; mov %edi,%eax", "48 f7 e7 89 f8", 0},
    {"mov %edi,%edx; je .+4; mov %edi,%eax", "89 fa 74 02 89 f8", RDX},
    {"call .; mov %edi,%eax", "e8 fb ff ff ff 89 f8", 0},
};

START_TEST(a_register_is_spare_if_all_of_it_is_set_before_any_is_read) {
    uint8_t code[64];
    memset(code, BREAKPOINT, sizeof code);
    g_auto(GStrv) bytes = g_strsplit(examples[_i].bytes, " ", -1);
    for (size_t i = 0; bytes[i]; i++) code[i] = g_ascii_strtoull(bytes[i], NULL, 16);
    register_set spare = spare_registers_at(code, sizeof code);
    ck_assert_msg(spare == examples[_i].spare, "%s: %#x", examples[_i].assembly, spare);
}

START_TEST(nothing_beyond_the_given_size_counts) {
    enum { PUSH_RBX = 0x53, SIZE = 32 };
    uint8_t code[2 * SIZE];
    memset(code, PUSH_RBX, sizeof code);
    code[SIZE - 1] = 0x31;  // xor %eax,%eax
    code[SIZE] = 0xc0;
    ck_assert_uint_eq(spare_registers_at(code, SIZE), 0);
    ck_assert_uint_eq(spare_registers_at(code, sizeof code), RAX);
}

SUITE(spare_registers) {
    tcase_add_loop_test(tests, a_register_is_spare_if_all_of_it_is_set_before_any_is_read, 0,
                        G_N_ELEMENTS(examples));
    tcase_add_test(tests, nothing_beyond_the_given_size_counts);
}
