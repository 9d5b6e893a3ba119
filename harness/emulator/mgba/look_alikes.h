/* A taken branch is known by its target and by the two opcodes after it, which the CPU has prefetched. Two
   branches of one straight run look alike if all that may be the same for both. To tell which is
   taken, the CPU must be stopped somewhere between them. */
#pragma once

#include "emulator/mgba/hooks.h"

/* The two opcodes after a branch, in one word. */
static inline uint32_t gf_mgba_signature(uint32_t first, uint32_t second) {
    return first ^ (second << 16 | second >> 16);
}

/* Of the branch that the CPU is taking. */
static inline uint32_t gf_mgba_branch_signature(const MgbaCpu *cpu) {
    return gf_mgba_signature(cpu->prefetch[0], cpu->prefetch[1]);
}

enum { MGBA_LONGEST_BLOCK = 1 << 16 }; /* bytes of a straight run that are searched */

/* In the straight run from a code pointer: the instructions before the first branch that looks like an
   earlier one. UINT32_MAX if there is none. */
uint32_t gf_mgba_instructions_to_look_alike(uint32_t pointer);
void gf_mgba_forget_look_alikes(void);
