#include "emulator/gpgx/emit.h"

/* A console holds the 68000 up this often, and for so long, to refresh memory. DMA's rates have that in them.
 */
enum { REFRESH_INTERVAL = 128, REFRESH_CYCLES = 2 };

GpgxTrace gf_gpgx_trace;

static uint64_t frame_clocks(void) {
    return (uint64_t)gf_gpgx_trace.frame_lines * VDP_CLOCKS_PER_LINE;
}

static void set_frame_bounds(void) {
    gf_gpgx_trace.frame_start = gf_gpgx_trace.frame_clock / VDP_CLOCKS_PER_CYCLE;
    gf_gpgx_trace.frame_end = (gf_gpgx_trace.frame_clock + frame_clocks()) / VDP_CLOCKS_PER_CYCLE;
}

void gf_gpgx_emit_open(GfEvents *events, int frame_lines) {
    gf_gpgx_trace = (GpgxTrace){.events = events, .frame_lines = frame_lines};
    set_frame_bounds();
}

void gf_gpgx_emit_start(unsigned wants) {
    gf_gpgx_trace.wants = wants;
    gf_gpgx_trace.last_time = gf_gpgx_trace.frame_start;
    gf_events_drop_late(gf_gpgx_trace.events);
}

void gf_gpgx_emit_first(GfEvent start) {
    bool core_refreshes = gf_gpgx_cpu.next_refresh != gf_gpgx_cpu.slice_end;
    start.cycles = core_refreshes ? 0 : REFRESH_INTERVAL / REFRESH_CYCLES;
    gf_events_add(gf_gpgx_trace.events, start);
}

void gf_gpgx_emit_before_frame(void) {
    gf_events_release_late(gf_gpgx_trace.events);
}

/* The core has taken the frame's length off its own clock. */
void gf_gpgx_emit_follow_clock(void) {
    gf_gpgx_trace.frame_clock += frame_clocks();
}

void gf_gpgx_emit_end_frame(void) {
    if (gf_gpgx_trace.wants)
        gf_events_add_frame(gf_gpgx_trace.events, gf_gpgx_trace.frame_end, gpgx_pc(), 0);
    set_frame_bounds();
    gf_gpgx_trace.last_time = GF_MAX(gf_gpgx_trace.last_time, gf_gpgx_trace.frame_start);
}

uint64_t gf_gpgx_claim_time_in_frame(void) {
    uint64_t time = GF_MAX(gpgx_now(), gf_gpgx_trace.last_time);
    gf_gpgx_trace.last_time = GF_MIN(time, gf_gpgx_trace.frame_end);
    return gf_gpgx_trace.last_time;
}

static void put_stall(uint64_t start, uint64_t end, uint32_t next, bool is_late) {
    if (start < end)
        gf_events_put(gf_gpgx_trace.events, is_late,
                      (GfEvent){.time = start, .kind = GF_EVENT_STALL, .from = next, .cycles = end - start});
}

void gf_gpgx_emit_stall(uint64_t start, uint64_t end, uint32_t next) {
    start = GF_MAX(start, gf_gpgx_trace.last_time);
    if (!gpgx_wants(GF_TRACE_LOAD) || end <= start)
        return;
    put_stall(start, GF_MIN(end, gf_gpgx_trace.frame_end), next, false);
    put_stall(GF_MAX(start, gf_gpgx_trace.frame_end), end, next, true);
    gf_gpgx_trace.last_time = end;
}

void gf_gpgx_emit_bus_event(GfEvent event) {
    event.time = GF_MAX(gpgx_now(), gf_gpgx_trace.last_time);
    gf_events_put_dma(gf_gpgx_trace.events, event.time > gf_gpgx_trace.frame_end, event);
}
