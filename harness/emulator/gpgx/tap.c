/* Setting the tap up, and the ends of frames. */
#include "base/memory.h"
#include "tap_parts.h"

GpgxTap gf_gpgx;

void gf_gpgx_install(uint16_t opcode) {
    gf_gpgx.cpu.handlers[opcode] = gf_gpgx_is_guarded(opcode) ? gf_gpgx_guard : gf_gpgx_flow_handler(opcode);
}

static uint64_t frame_clocks(void) {
    return (uint64_t)gf_gpgx.frame_lines * VDP_CLOCKS_PER_LINE;
}

static void begin_frame_at(uint64_t clock) {
    gf_gpgx.frame_clock = clock;
    gf_gpgx.last_time = clock / VDP_CLOCKS_PER_CYCLE;
    gf_gpgx.frame_end = (clock + frame_clocks()) / VDP_CLOCKS_PER_CYCLE;
}

bool gf_gpgx_tap_open(GfRetro *retro, const uint8_t *state, size_t size, GfError *error) {
    gf_gpgx = (GpgxTap){.events = &retro->events,
                        .rom = retro->run.rom,
                        .frame_lines = gf_console_megadrive.timing[retro->run.region].lines};
    if (!gf_gpgx_find_cpu(&retro->core, state, size, &gf_gpgx.cpu, error))
        return false;
    gf_gpgx.original = gf_memdup(gf_gpgx.cpu.handlers, M68000_OPCODES * sizeof(GpgxHandler));
    begin_frame_at(0);
    gf_gpgx_guard_open();
    gf_gpgx_tap_restart();
    return true;
}

void gf_gpgx_tap_close(void) {
    arrfree(gf_gpgx.late);
    free(gf_gpgx.original);
}

void gf_gpgx_tap_restart(void) {
    gf_gpgx_guard_restart();
    gf_gpgx_ports_restart();
}

void gf_gpgx_tap_trace(unsigned wants, const GfVideo *video) {
    bool changes_table = !wants != !gf_gpgx.wants;
    gf_gpgx.wants = wants;
    for (int opcode = 0; changes_table && opcode < M68000_FLOW_END; opcode++)
        gf_gpgx_install(opcode);
    /* What was held back is older than the CPU's present place, which the trace starts from. */
    arrfree(gf_gpgx.late);
    begin_frame_at(gf_gpgx.frame_clock);
    gf_gpgx_ports_start(video);
    gf_gpgx_flow_start();
    gf_events_flush(gf_gpgx.events);
}

uint16_t gf_gpgx_tap_word(uint32_t address) {
    return gpgx_word(&gf_gpgx.cpu, address);
}

GfEvent *gf_gpgx_hold_back(void) {
    return arraddnptr(gf_gpgx.late, 1);
}

void gf_gpgx_stall(uint64_t start, uint64_t end) {
    start = GF_MAX(start, gf_gpgx.last_time);
    if (!(gf_gpgx.wants & GF_TRACE_LOAD) || end <= start)
        return;
    uint64_t split = GF_MAX(start, GF_MIN(end, gf_gpgx.frame_end));
    if (split > start)
        gf_events_add(gf_gpgx.events,
                      (GfEvent){.time = start, .kind = GF_EVENT_STALL, .cycles = split - start});
    if (end > split)
        *gf_gpgx_hold_back() = (GfEvent){.time = split, .kind = GF_EVENT_STALL, .cycles = end - split};
    gf_gpgx.last_time = end;
}

void gf_gpgx_tap_before_frame(void) {
    gf_gpgx_guard_before_frame();
    gf_gpgx_ports_before_frame();
    if (!gf_gpgx.wants)
        return;
    gf_gpgx_flow_before_frame();
    for (ptrdiff_t i = 0; i < arrlen(gf_gpgx.late); i++)
        gf_events_add(gf_gpgx.events, gf_gpgx.late[i]);
    arrfree(gf_gpgx.late);
}

void gf_gpgx_tap_after_frame(void) {
    /* The core has already taken the frame off its clock. */
    gf_gpgx.frame_clock += frame_clocks();
    gf_gpgx_ports_after_frame();
    gf_gpgx_guard_after_frame();
    if (gf_gpgx.wants) {
        gf_gpgx_flow_after_frame();
        gf_events_add(gf_gpgx.events, (GfEvent){.time = gf_gpgx.frame_end, .kind = GF_EVENT_FRAME});
    }
    uint64_t last_time = gf_gpgx.last_time;
    begin_frame_at(gf_gpgx.frame_clock);
    gf_gpgx.last_time = GF_MAX(gf_gpgx.last_time, last_time);
}
