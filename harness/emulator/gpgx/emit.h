/* The tap's clock, and its way to send events in the order of their times. Times are in CPU cycles. */
#pragma once

#include "base/memory.h"
#include "console/megadrive/vdp.h"
#include "emulator/gpgx/live_cpu.h"
#include "emulator/tap/events.h"

typedef struct {
    GfEvents *events;
    unsigned wants; /* GF_TRACE_ flags */
    int frame_lines;
    uint64_t frame_clock; /* master clocks before this frame */
    uint64_t frame_start, frame_end;
    uint64_t last_time; /* no later event may lie before it */
} GpgxTrace;

extern GpgxTrace gf_gpgx_trace;

void gf_gpgx_emit_open(GfEvents *events, int frame_lines);
/* Begins a trace anew at the start of the frame, or with no flags ends it. */
void gf_gpgx_emit_start(unsigned wants);
/* Sends its START. */
void gf_gpgx_emit_first(GfEvent start);
void gf_gpgx_emit_before_frame(void);
/* After a frame has run, the first keeps gpgx_now true. The second, once the frame's last events are out,
   sends FRAME and moves on to the next. */
void gf_gpgx_emit_follow_clock(void);
void gf_gpgx_emit_end_frame(void);

static inline bool gpgx_wants(unsigned flag) {
    return gf_gpgx_trace.wants & flag;
}

/* In a handler: when its instruction began, or after the core's handler, that plus any cycles that vary. */
static inline uint64_t gpgx_now(void) {
    return (gf_gpgx_trace.frame_clock + *gf_gpgx_cpu.clock) / VDP_CLOCKS_PER_CYCLE;
}

static inline uint32_t gpgx_cycle_in_frame(void) {
    return gpgx_now() - gf_gpgx_trace.frame_start;
}

/* Whether the trace needs the hooks that follow the CPU. Sound alone does not. */
static inline bool gpgx_follows_cpu(void) {
    return gpgx_wants(~(unsigned)GF_TRACE_SOUND);
}

/* The time for an event that is about to be sent, and that cannot be held back to the next frame. */
uint64_t gf_gpgx_claim_time_in_frame(void);

/* The core's clock steps back a little at the end of some transfers, so a time may have to be moved up. */
static inline void gpgx_emit(GfEventKind kind, uint64_t time, uint32_t from, uint32_t to, uint32_t sp) {
    time = GF_MAX(time, gf_gpgx_trace.last_time);
    gf_gpgx_trace.last_time = time;
    gf_events_put(gf_gpgx_trace.events, time > gf_gpgx_trace.frame_end,
                  (GfEvent){.time = time, .kind = kind, .from = from, .to = to, .sp = sp});
}

/* Leaves out what an earlier event has covered, and splits the rest at the frame's end. `next` is the address
 * of the instruction that is held up. */
void gf_gpgx_emit_stall(uint64_t start, uint64_t end, uint32_t next);
/* An event of GF_TRACE_BUS, which gets the present time. It moves no other event's time up. */
void gf_gpgx_emit_bus_event(GfEvent event);
