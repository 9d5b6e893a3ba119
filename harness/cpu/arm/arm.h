/* The ARM7TDMI: its registers and vectors, and what its instructions do to the flow of a program. */
#pragma once

#include <stdbool.h>

#include "base/bytes.h"

/* Positions in gf_cpu_arm's `registers`, and up to the PC the numbers that instructions use. */
enum { ARM_SP = 13, ARM_LR, ARM_PC, ARM_CPSR };
enum { ARM_GENERAL_REGISTERS = 16 };
enum {
    ARM_CPSR_MODE = 31,
    ARM_CPSR_THUMB = 1 << 5,
    ARM_CPSR_NO_IRQ = 1 << 7,
    ARM_MODE_USER = 0x10,
    ARM_MODE_FIQ = 0x11,
    ARM_MODE_IRQ = 0x12,
    ARM_MODE_SUPERVISOR = 0x13,
    ARM_MODE_ABORT = 0x17,
    ARM_MODE_UNDEFINED = 0x1B,
    ARM_MODE_SYSTEM = 0x1F
};
enum { ARM_VECTOR_RESET = 0x00, ARM_VECTOR_UNDEFINED = 0x04, ARM_VECTOR_SWI = 0x08, ARM_VECTOR_IRQ = 0x18 };

/* Bit 0 of a pointer to code says that the code is Thumb. It is no part of the address. */
enum { ARM_THUMB_BIT = 1 };

static inline uint32_t gf_arm_address_of(uint32_t code_pointer) {
    return code_pointer & ~(uint32_t)ARM_THUMB_BIT;
}

static inline uint32_t gf_arm_instruction_size(bool thumb) {
    return thumb ? 2 : 4;
}

/* The address of the call that left this value in the link register. */
uint32_t gf_arm_call_before(uint32_t link);

typedef enum {
    ARM_NO_BRANCH,
    ARM_JUMP,
    ARM_CALL,
    ARM_RETURN,
    ARM_RETURN_FROM_SWI,
    ARM_RETURN_FROM_INTERRUPT,
} ArmBranchKind;

typedef struct {
    ArmBranchKind kind;
    bool direct; /* it goes to `target` */
    bool simple; /* it costs its fetch and a refill of the pipeline, and nothing else */
    uint32_t target;
} ArmBranch;

/* A stretch of memory that repeats: an address's bytes are at `bytes + (address & mask)`. */
typedef struct {
    const uint8_t *bytes;
    uint32_t mask;
} ArmCode;

static inline uint32_t gf_arm_opcode(ArmCode code, uint32_t address, bool thumb) {
    const uint8_t *bytes = code.bytes + (address & code.mask & (thumb ? ~1U : ~3U));
    return thumb ? gf_le16(bytes) : gf_le32(bytes);
}

/* Looks at the instructions before this one too: ARMv4T spells many calls and returns with two. */
ArmBranch gf_arm_branch(ArmCode code, uint32_t address, bool thumb);
/* Whether the instruction is a branch of any kind that has a condition. */
bool gf_arm_is_conditional_branch(uint32_t opcode, bool thumb);
/* Whether it is a branch with no condition, so that the CPU never falls through it. */
bool gf_arm_always_branches(ArmCode code, uint32_t address, bool thumb);
/* Whether it is a shift by a register, or arithmetic with one, which takes an internal cycle. */
bool gf_arm_shifts_by_register(uint32_t opcode, bool thumb);
/* Whether it loads the PC from memory. */
bool gf_arm_loads_pc(uint32_t opcode, bool thumb);
/* Whether it is the undefined instruction that GCC or LLVM makes of a trap. */
bool gf_arm_is_trap(uint32_t opcode, bool thumb);
/* Whether it works out a new stack pointer from the old one, as a function does to make room for locals. */
bool gf_arm_makes_frame(ArmCode code, uint32_t address, bool thumb);
/* The bytes that it takes off the stack pointer, if that is a constant in the instruction; else 0. */
uint32_t gf_arm_frame_size(uint32_t opcode, bool thumb);
/* Whether it gives the stack pointer a value from elsewhere, as a switch of stacks does. */
bool gf_arm_replaces_sp(ArmCode code, uint32_t address, bool thumb);

/* Whether an ARM instruction loads one register from the stack pointer, and then moves that. */
static inline bool gf_arm_is_single_pop(uint32_t opcode) {
    return (opcode & 0x091F0000) == 0x001D0000;
}
