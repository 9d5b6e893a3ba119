/* What any CPU's instruction does to the flow of a program, and how long it takes. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A decoder may read so many bytes before an instruction's first, and so many from it on. */
enum { GF_DECODED_BEFORE = 4, GF_DECODED_BYTES = 8 };

typedef enum {
    GF_RUNS_ON,
    GF_CALLS,
    GF_JUMPS,
    GF_RETURNS,
    GF_TRAPS /* a compiler's trap, or no instruction at all */
} GfInstructionFlow;

typedef struct {
    uint32_t size;
    GfInstructionFlow flow;
    bool is_conditional; /* it may also run on */
    bool has_target;     /* the instruction itself says where it leads */
    uint32_t target;     /* an address; the code there is of the same instruction set */
    /* It loads, tests or branches, and keeps no count: a loop of these ends only when something else changes
       what it reads. */
    bool only_tests;
    bool loads, stores; /* a variable or a port: the stack and the constants among the code do not count */
    /* The fewest cycles that it takes with no wait states, when it runs on and when it branches. */
    uint32_t cycles, cycles_if_taken;
    /* Its claim, beside other instructions', to cycles that those figures do not explain. 0 if its operands
       cannot make it slower; a byte of code in a cartridge counts as 1. */
    uint32_t variability;
} GfInstruction;

static inline bool gf_instruction_may_run_on(const GfInstruction *instruction) {
    return instruction->flow == GF_RUNS_ON || instruction->flow == GF_CALLS || instruction->is_conditional;
}

/* `pointer` is its address, with the bits that a pointer to such code has. */
typedef GfInstruction GfDecoder(const uint8_t *bytes, uint32_t pointer);

GfDecoder gf_m68000_decode_instruction, gf_arm_decode_instruction, gf_z80_decode_instruction;
