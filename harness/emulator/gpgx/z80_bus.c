#include "emulator/gpgx/z80_bus.h"

#include "emulator/gpgx/emit.h"
#include "emulator/gpgx/faults.h"
#include "emulator/gpgx/hooks.h"
#include "emulator/gpgx/state.h"
#include "emulator/gpgx/z80_waits.h"

/* As a save state has them. */
enum { OUT_OF_RESET = 1, BUS_REQUESTED = 2 };

static uint8_t lines;
static uint32_t holder; /* the instruction that last took the bus, or 0 */

GpgxZ80State gf_gpgx_z80_state(void) {
    if (!(lines & OUT_OF_RESET))
        return GPGX_Z80_IN_RESET;
    return lines & BUS_REQUESTED ? GPGX_Z80_HELD : GPGX_Z80_RUNNING;
}

static GfEvent hold_event(void) {
    return (GfEvent){.kind = gf_gpgx_z80_state() == GPGX_Z80_HELD ? GF_EVENT_Z80_HELD : GF_EVENT_Z80_FREED,
                     .from = holder};
}

static void set_line(uint8_t line, bool is_set) {
    GpgxZ80State before = gf_gpgx_z80_state();
    lines = is_set ? lines | line : lines & ~line;
    GpgxZ80State state = gf_gpgx_z80_state();
    if (state == before)
        return;
    gf_gpgx_z80_flow_change(state);
    gf_gpgx_z80_waits_change(state);
    if (state != GPGX_Z80_HELD && before != GPGX_Z80_HELD)
        return;
    holder = 0;
    if (!gpgx_wants(GF_TRACE_BUS))
        return;
    if (state == GPGX_Z80_HELD)
        holder = gf_gpgx_accessing_instruction();
    gf_gpgx_emit_bus_event(hold_event());
}

static void before_access(GpgxAccess access) {
    enum { REGISTER_MASK = 0xFFFF01 };
    if (!access.is_write)
        return;
    uint32_t device = access.address & REGISTER_MASK;
    bool is_set = (access.size == 2 ? access.data >> 8 : access.data) & 1;
    if (device == MEGADRIVE_Z80_BUS)
        set_line(BUS_REQUESTED, is_set);
    else if (device == MEGADRIVE_Z80_RESET)
        set_line(OUT_OF_RESET, is_set);
}

void gf_gpgx_z80_bus_open(void) {
    gf_gpgx_observe_accesses(gf_gpgx_subscribe((GpgxObserver){.before_access = before_access}));
}

void gf_gpgx_z80_bus_restart(const uint8_t *state) {
    lines = state[GPGX_STATE_Z80_LINES];
    holder = 0;
    gf_gpgx_z80_flow_restart(gf_gpgx_z80_state());
}

void gf_gpgx_z80_bus_report(void) {
    GfEvent event = hold_event();
    event.time = gf_gpgx_trace.frame_start;
    if (gpgx_wants(GF_TRACE_BUS))
        gf_events_put_dma(gf_gpgx_trace.events, true, event);
}
