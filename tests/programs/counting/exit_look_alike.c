// Has an instruction whose last five bytes are those of a call of the exit hook, and says which of
// the true calls are gone after a great many runs. It is for x86-64, and gcc's hooks after
// inlining.
#include <stdio.h>

enum { CALLS = 200000, CALL_OPCODE = 0xe8 };

void frequent(int ends_by_jumping);
extern const volatile unsigned char look_alike[], before_return[], before_jump[];

// `look_alike` lies in `movl $DISTANCE, -0x18(%rsp)`, which a jump follows, as where a loop begins.
__asm__(
    ".pushsection .text\n"
    ".balign 64\n"
    ".type frequent, @function\n"
    "frequent: .cfi_startproc\n"
    "    call __callprof_enter\n"
    "    .byte 0xc7, 0x44, 0x24\n"
    "look_alike: call __return__\n"
    "    jmp 1f\n"
    "1:  test %edi, %edi\n"
    "    jnz 2f\n"
    "before_return: call __return__\n"
    "3:  ret\n"
    "2:  lea 3b(%rip), %rax\n"
    "before_jump: call __return__\n"
    "    jmp *%rax\n"
    "    .cfi_endproc\n"
    ".size frequent, . - frequent\n"
    ".popsection");

#define STATE_OF(call) (*(call) == CALL_OPCODE ? "stays" : "gone")

int main(void) {
    for (int i = 0; i < CALLS; i++) frequent(i % 2);
    printf("look_alike=%s before_return=%s before_jump=%s\n", STATE_OF(look_alike),
           STATE_OF(before_return), STATE_OF(before_jump));
}
