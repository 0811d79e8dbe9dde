// Finds the registers that x86-64 code overwrites before it reads them. Whatever runs just before
// that code may change those, and need not save them.
//
// The calling convention would leave r10 and r11 free at a function's start. But it does not bind a
// function that is declared `no_caller_saved_registers`, and nothing marks one.
#ifndef CALLPROF_SPARE_REGISTERS_H
#define CALLPROF_SPARE_REGISTERS_H

#include <stddef.h>
#include <stdint.h>

// Bit N stands for the register that instructions number N: rax is 0, rcx is 1, and r15 is 15.
typedef uint16_t register_set;

// It reads up to the first jump, call or uncommon instruction, so it may find too few.
register_set spare_registers_at(const uint8_t *code, size_t size);

#endif
