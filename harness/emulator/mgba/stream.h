/* The trace that is being made: its clock, its way out, and where it has the CPU. The tracing files share
 * this. */
#pragma once

#include "console/gba/prefetch.h"
#include "emulator/mgba/hooks.h"
#include "emulator/tap/activity.h"

/* Code in the cartridge, with its prefetch buffer on or off, or any other. */
typedef enum { MGBA_OTHER_CODE, MGBA_BUFFERED, MGBA_UNBUFFERED } MgbaCodeKind;

/* How far console_time.c has got. */
typedef struct {
    uint32_t excess; /* as in GfEvent */
    MgbaCodeKind code;

    /* In the cartridge. */
    uint32_t next; /* the first instruction that has yet to be timed */
    uint32_t instruction_size;
    GbaFetchCosts costs;
    uint16_t waitcnt; /* from which those follow */

    /* With the buffer on. */
    uint32_t clock; /* when the core begins `next` */
    GbaPrefetch buffer;
    bool dma_used_cartridge;
    int events_until_unhooked; /* 0 while accesses have no hooks */
} MgbaConsoleTime;

/* The core's clock has 32 bits and wraps; an event's time has 64. */
typedef struct {
    GfEvents *events;
    unsigned wants;       /* GF_TRACE_ flags; 0 while there is no trace */
    uint32_t frame;       /* from 1 */
    uint32_t start_clock; /* when this frame began */
    uint32_t end_clock;   /* when it will end */
    uint64_t end_time;    /* the same as a time */
    uint64_t last_time;   /* of the last event, wanted or not */
    bool lost_clock;      /* a frame did not end when the core's video clock said it would */

    uint32_t block; /* where the CPU's present straight run of code began, plus ARM_THUMB_BIT in Thumb */
    /* While the CPU is stepped to its next branch, `block` moves on with it, and this keeps the start; else
     * 0. */
    uint32_t stepped_block;
    bool in_scheduler; /* between instructions, where only DMA uses the bus and only interrupts branch */
    uint32_t past_dma_store; /* of the store that started a DMA at once, until its stall is over; else 0 */
    GfActivity activity;
    uint32_t bios_calls[GF_DEEPEST_INTERRUPT + 1]; /* the last at each depth of interrupts */
    MgbaConsoleTime console;
} MgbaStream;

extern MGBA_HIDDEN MgbaStream gf_mgba_stream;

void gf_mgba_stream_open(GfEvents *events);
/* Between frames: sets the clock, and sends START. */
void gf_mgba_stream_start(void);
/* Between instructions: begins a straight run that no branch has led to. */
void gf_mgba_begin_block_here(void);
/* Sends FRAME, and moves the clock on to the next frame. The CPU has run straight to `pc` since the last
   event that was sent or held back. */
void gf_mgba_stream_end_frame(uint32_t pc);

/* False with no trace, and with one of sound alone. */
static inline bool gf_mgba_traces_cpu(void) {
    return gf_mgba_stream.wants & (GF_TRACE_FLOW | GF_TRACE_LOAD | GF_TRACE_VIDEO);
}

/* The newest event, or NULL if the sink has it already. */
const GfEvent *gf_mgba_last_event(void);
/* Removes that event, which must be there. */
GfEvent gf_mgba_take_back_event(void);

static inline uint64_t gf_mgba_time(uint32_t clock) {
    return gf_mgba_stream.end_time + (uint64_t)(int32_t)(clock - gf_mgba_stream.end_clock);
}

static inline uint64_t gf_mgba_now(void) {
    return gf_mgba_time(gf_mgba_clock(&gf_mgba));
}

/* Passes the event on if any of the GF_TRACE_ flags in `under` is wanted. */
__attribute__((always_inline)) static inline void gf_mgba_emit(unsigned under, GfEvent event) {
    gf_mgba_stream.last_time = event.time;
    event.excess = gf_mgba_stream.console.excess;
    if (gf_mgba_stream.wants & under)
        gf_events_put(gf_mgba_stream.events, event.time >= gf_mgba_stream.end_time, event);
}

/* The address that events give for code. Inside the BIOS it is that of the call: see gf_gba_bios_call. */
static inline uint32_t gf_mgba_event_address(uint32_t address) {
    return address < GBA_BIOS_SIZE ? gf_mgba_stream.bios_calls[gf_mgba_stream.activity.depth] : address;
}
