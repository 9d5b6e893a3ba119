/* What a profile keeps of GF_TRACE_BUS: each DMA, and the main CPU's holds of the Z80's bus. */
#pragma once

#include "console/trace.h"

/* A path of calls that led to an instruction. */
typedef struct {
    char *text;      /* of the instruction alone */
    char *backtrace; /* out to `main`, or to the interrupt that it is in */
    /* Of the holds that it began. */
    uint64_t holds, held, longest_hold;
    int longest_hold_frame;
} GfCaller;

/* A long profile has hundreds of thousands, so names are looked up only when they are shown. */
typedef struct {
    int frame;
    uint32_t start; /* cycles into that frame */
    uint32_t source, destination;
    uint32_t caller; /* a position in `callers` */
    uint32_t runs;
    GfDmaRun run; /* with the bytes of all its runs */
} GfDmaRecord;

typedef struct {
    uint32_t dma_bytes, z80_held;
    uint32_t longest_hold, longest_holder; /* of the parts that lie in this frame; a position in `callers` */
} GfBusLoad;

/* Both are stb_ds arrays. */
typedef struct {
    GfDmaRecord *dma; /* in the order of their starts */
    GfCaller *callers;
} GfBusFigures;

/* The rest is the profiler's working state. */

typedef struct {
    uint32_t instruction, caller; /* that set it up; the first is 0 if that was not seen */
    size_t record;                /* 1 + the position of its latest DMA since then, or 0 */
} GfDmaChannel;

typedef struct {
    struct {
        uint64_t key; /* a hash of the path */
        uint32_t value;
    } * callers_by_path;
    struct {
        char *key; /* its backtrace */
        uint32_t value;
    } * callers_by_text;
    GfDmaChannel channels[GF_MOST_DMA_CHANNELS];
    struct {
        bool is_open;
        int frame;
        uint32_t caller;
        uint64_t cycles, counted_until;
    } hold;
} GfBusTracker;
