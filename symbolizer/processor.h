// What unwinding needs to know about the processor.
#ifndef CALLPROF_SYMBOLIZER_PROCESSOR_H
#define CALLPROF_SYMBOLIZER_PROCESSOR_H

#include <libunwind.h>

// SIGNAL_TRAMPOLINE is the code that a signal handler returns to: a call of rt_sigreturn.
// START_INSIDE_CALL is taken from the first return address to make libunwind, which assumes an
// interrupted instruction there, use the rules of the call: it may be its function's last.
#if defined(__x86_64__)
#define REGISTER_IP UNW_X86_64_RIP
#define REGISTER_SP UNW_X86_64_RSP
#define REGISTER_FP UNW_X86_64_RBP
#define SIGNAL_TRAMPOLINE \
    { 0x48, 0xc7, 0xc0, 0x0f, 0x00, 0x00, 0x00, 0x0f, 0x05 }
#define START_INSIDE_CALL 1
#elif defined(__aarch64__)
#define REGISTER_IP UNW_AARCH64_PC
#define REGISTER_SP UNW_AARCH64_SP
#define REGISTER_FP UNW_AARCH64_X29
#define SIGNAL_TRAMPOLINE \
    { 0x68, 0x11, 0x80, 0xd2, 0x01, 0x00, 0x00, 0xd4 }
#define START_INSIDE_CALL 4
#else
#error "callprof runs on x86-64 and AArch64"
#endif

#endif
