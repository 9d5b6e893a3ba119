/* Tells the 68000's loops that wait for the vertical blank from those that work, by reading their code. */
#pragma once

#include "cpu/loop.h"
#include "cpu/m68000/m68000.h"

typedef struct {
    uint32_t head, tail;    /* the first instruction, and the branch that leads back to it */
    uint32_t gap, gap_size; /* code between them that a turn branches over, and that is no part of the loop */
} M68000Loop;

static inline bool m68000_is_in_loop(M68000Loop loop, uint32_t address) {
    return address - loop.head <= loop.tail - loop.head && address - loop.gap >= loop.gap_size;
}

/* Reads the loop's code, and that of the plain functions that it calls, without running it. The branch over
   a gap must lie just before it. */
GfLoopKind gf_m68000_judge_loop(const M68000 *cpu, M68000Loop loop);
/* Finds the loop that waits of which the instruction at `pc` is a part, or in whose callee it lies. */
bool gf_m68000_find_wait(const M68000 *cpu, uint32_t pc, M68000Loop *loop);

/* A spin is a loop whose turns are all alike to the bit and the cycle, for as long as RAM and the beam's line
   stay the same. It has one branch, stores nothing, and reads only RAM or the ports that show the beam. */
typedef enum { M68000_NO_SPIN, M68000_SPINS_ON_RAM, M68000_SPINS_ON_BEAM } M68000Spin;

M68000Spin gf_m68000_judge_spin(const M68000 *cpu, M68000Loop loop);
/* Finds the spin of which the instruction at `pc` is a part. */
bool gf_m68000_find_spin(const M68000 *cpu, uint32_t pc, M68000Loop *loop);
