// Says which of several calls of the exit hook are gone after a great many calls of one function.
// It is for x86-64, and gcc's hooks after inlining.
#include <stdio.h>

enum { CALLS = 100000, CALL_OPCODE = 0xe8 };

void frequent(void);
extern const volatile unsigned char frequent_exit[], look_alike[], near_exit[], far_exit[];

// `look_alike` is the last byte of `mov %rbp, %rax`. What follows it happens to name the hook.
__asm__(
    ".pushsection .text\n"
    ".balign 4096\n"
    ".type frequent, @function\n"
    "frequent: .cfi_startproc\n"
    "    call __callprof_enter\n"
    "frequent_exit: call __return__\n"
    "    ret\n"
    "    .byte 0x48, 0x89\n"
    "look_alike: call __return__\n"
    "    .byte 0xff\n"
    "    .cfi_endproc\n"
    ".size frequent, . - frequent\n"
    "near_exit: call __return__\n"
    "    ret\n"
    ".balign 4096\n"
    "far_exit: call __return__\n"
    "    ret\n"
    ".balign 4096\n"
    ".popsection");

#define STATE_OF(call) (*(call) == CALL_OPCODE ? "stays" : "gone")

int main(void) {
    for (int i = 0; i < CALLS; i++) frequent();
    printf("frequent=%s look_alike=%s near=%s far=%s\n", STATE_OF(frequent_exit),
           STATE_OF(look_alike), STATE_OF(near_exit), STATE_OF(far_exit));
}
