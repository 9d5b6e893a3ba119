/* Shares the cycles of a block among its instructions. A tap times only branches, so each instruction gets
   what the CPU's manual gives it, and what is left over goes to those whose time can vary. */
#pragma once

#include "profile/symbols.h"

enum { GF_SHARE_BITS = 24 };

/* A point in a block. Each is a fraction, of 1 << GF_SHARE_BITS, that lies before it. */
typedef struct {
    uint32_t of_least, of_rest;
} GfProgress;

typedef struct {
    uint32_t address;
    GfProgress end;
} GfTimedInstruction;

typedef struct {
    GfTimedInstruction *instructions; /* an stb_ds array to free, of at least one */
    uint32_t least_cycles;
    bool only_tests; /* as each of its instructions does */
    bool holds_poll; /* it runs on past a branch that closes a loop of such instructions */
} GfBlockTiming;

/* Of the instructions that start from `first` up to before `end`. One that starts at `end` - 1 branched. */
GfBlockTiming gf_time_block(const GfSymbols *symbols, uint32_t first, uint32_t end);

/* The cycles up to a point, when all of the block took `cycles` and could have taken `least`. */
static inline uint64_t gf_cycles_up_to(GfProgress point, uint64_t cycles, uint64_t least) {
    least = cycles < least ? cycles : least;
    return (least * point.of_least + (cycles - least) * point.of_rest + (1U << (GF_SHARE_BITS - 1))) >>
           GF_SHARE_BITS;
}
