/* What an emulator's `breakpoints` call asks for, and what its hook is told. */
#pragma once

#include "console/ram.h"

/* The lists may be in any order, and may hold repeats and overlaps. */
typedef struct {
    const uint32_t *code; /* of the main CPU's instructions, as in events: banked, and with no Thumb bit */
    size_t code_count;
    const GfRange *stores; /* of RAM, at the main CPU's addresses. None is empty. */
    size_t store_count;
    const GfRange *loads;
    size_t load_count;
} GfBreakpoints;

typedef enum { GF_HIT_CODE, GF_HIT_STORE, GF_HIT_LOAD } GfHitKind;

enum { GF_LONGEST_HIT = 64 }; /* bytes: a 68000's MOVEM, or an ARM's STM, of every register */

/* Plain data. */
typedef struct {
    GfHitKind kind;
    /* Into the frame, as for `stop_at`. For code, it is when the instruction begins. For an access, it lies
       between the beginnings of the main CPU's current instruction and of its next, both included. */
    uint32_t cycle;
    uint32_t instruction; /* exactly, and banked; for DMA or a BIOS call, the one that started it */
    uint8_t cpu;          /* whose instruction that is: a position in the console's `cpus` */

    /* Of an access. It has at least the watched bytes that were touched, and may have their neighbours. */
    const char *agent;           /* static text: "DMA", "CpuFastSet"; NULL for the CPU itself */
    uint32_t address, size;      /* in the mirror in which the range was asked for */
    uint8_t old[GF_LONGEST_HIT]; /* what a store replaced, in the order of addresses */
} GfHit;

typedef void (*GfHitHook)(void *user, const GfHit *hit);
