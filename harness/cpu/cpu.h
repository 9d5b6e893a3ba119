/* What the rest of goldframe knows of a CPU. Each folder here defines one, beside what its instructions do.
   Nothing here knows a console or runs an emulator. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "cpu/instruction.h"

enum { GF_MOST_REGISTERS = 24, GF_NO_REGISTER = -1 };

/* A position in GfRegisters that no CPU names: the bank of the code at the program counter, as events number
   it, or 0. It cannot be set. */
enum { GF_CODE_BANK = GF_MOST_REGISTERS - 1 };

/* The address of banked code has its bank above these bits. */
enum { GF_BANK_SHIFT = 16 };

/* In the order of the CPU's `registers`. The program counter is the address of the instruction that is about
   to run, with no bank, and with nothing added for a pipeline. */
typedef struct {
    uint32_t values[GF_MOST_REGISTERS];
} GfRegisters;

/* All that a convention needs to know of a type. These CPUs pass floating point as they pass integers. */
typedef struct {
    uint32_t size; /* bytes; 0 for void */
    bool is_struct;
} GfValueShape;

typedef struct {
    const GfValueShape *arguments;
    int argument_count;
    GfValueShape result;
    bool is_variadic;
} GfCallShape;

/* Where a value is: an argument as the function's first instruction begins, or the result once it has
   returned. Registers are positions in the CPU's `registers`. */
typedef struct {
    uint32_t size;         /* bytes, after any widening; 0 for void, a struct or a result in memory */
    int low, high;         /* its register, or those of its halves; else GF_NO_REGISTER */
    int shift;             /* the bits below it in `low` */
    uint32_t stack_offset; /* from the stack pointer, if `low` is GF_NO_REGISTER */
} GfLocation;

typedef struct {
    const char *name;  /* "aapcs" */
    int link_register; /* holds the return address; GF_NO_REGISTER if that is on top of the stack */
    uint32_t pointer_size, stack_alignment; /* bytes */
    /* Fills in a location for each argument. Gives the bytes of stack that they take, with any return
       address. */
    uint32_t (*locate_arguments)(const GfCallShape *shape, GfLocation *locations);
    GfLocation (*locate_result)(GfValueShape result);
} GfCallingConvention;

typedef struct {
    const uint8_t *bytes;
    uint32_t address, size;
} GfCode;

typedef struct {
    const char *name; /* "68000" */
    bool big_endian;
    int elf_machine;             /* EM_68K; EM_NONE if its toolchains make no ELF */
    uint32_t address_mask;       /* the bits of a symbol's value that mean something, its bank's included */
    uint32_t code_pointer_flags; /* the bits of a pointer to code that are no part of the address */
    bool is_banked;              /* its programs outgrow its address space, and switch banks of ROM into it */

    const char *const *registers;           /* their names in lower case, ended by NULL */
    int pc, sp;                             /* positions in `registers` */
    const GfCallingConvention *conventions; /* the usual one first; ended by a NULL name */

    GfDecoder *decode;
    /* Appends the entries of the functions that this code surely calls to an stb_ds array. */
    void (*find_called_functions)(GfCode code, uint32_t **entries);
} GfCpu;

/* The program counter as events and symbols have it: with its bank, and with no unused bits. */
static inline uint32_t gf_code_address(const GfCpu *cpu, const GfRegisters *registers) {
    return (registers->values[GF_CODE_BANK] << GF_BANK_SHIFT | registers->values[cpu->pc]) &
           cpu->address_mask;
}

extern const GfCpu gf_cpu_m68000, gf_cpu_arm, gf_cpu_z80;
