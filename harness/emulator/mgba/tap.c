/* Starting and stopping the tap, and the ends of frames. */
#include "emulator/mgba/tap.h"

#include <string.h>

#include "base/memory.h"

#define SECTION_BEGIN "gf_begin:"
#define SECTION_END "gf_end:"

enum { ANY_REQUEST = GF_TRACE_FLOW | GF_TRACE_LOAD | GF_TRACE_VIDEO };

MgbaTap gf_mgba_tap;
static MgbaTap *const tap = &gf_mgba_tap;

GfEvent *gf_mgba_hold(void) {
    return arraddnptr(tap->held, 1);
}

uint32_t gf_mgba_place(uint32_t address) {
    return address < GBA_BIOS_SIZE ? tap->bios_calls[tap->depth % MGBA_NESTING] : address;
}

void gf_mgba_catch_up(uint32_t pc, uint64_t time) {
    gf_mgba_end_turns();
    gf_mgba_check_loop(pc, time);
}

static void start_trace(void) {
    const MgbaCpu *cpu = tap->at.cpu;
    /* A frame began with the last blank, unless the console has only just been turned on. */
    tap->blank_clock = gf_mgba_next_blank(&tap->at);
    bool at_blank = tap->at.video->line == GBA_HEIGHT;
    tap->blank = tap->last + (at_blank ? GBA_FRAME_CYCLES : tap->blank_clock - gf_mgba_clock(&tap->at));
    tap->block = gf_mgba_next_instruction(cpu) | cpu->thumb;
    tap->depth = 0;
    tap->turning.to = MGBA_NO_LOOP;
    tap->turning.pending = false;
    if (!cpu->halted)
        tap->bios_calls[0] = GBA_BIOS;

    gf_mgba_hook_flow();
    gf_mgba_hook_scheduler();
    if (tap->wants & GF_TRACE_VIDEO)
        gf_mgba_hook_drawing();
    gf_mgba_emit(ANY_REQUEST, (GfEvent){.time = tap->last,
                                        .kind = GF_EVENT_START,
                                        .to = gf_mgba_place(gf_mgba_next_instruction(cpu)),
                                        .sp = cpu->registers[ARM_SP]});
    gf_mgba_start_waits();
    if (cpu->halted)
        gf_mgba_begin_halt(tap->last);
    gf_events_flush(tap->events);
}

void gf_mgba_tap_unhook(void) {
    tap->at.cpu->branch = tap->branch;
    tap->at.cpu->bus = tap->bus;
    *tap->at.handlers = tap->handlers;
    arrfree(tap->held);
}

void gf_mgba_tap_rehook(void) {
    gf_mgba_hook_faults();
    if (tap->wants)
        start_trace();
}

void gf_mgba_tap_open(GfRetro *retro, const MgbaLayout *layout) {
    *tap = (MgbaTap){.at = *layout,
                     .events = &retro->events,
                     .frame = 1,
                     .branch = layout->cpu->branch,
                     .handlers = *layout->handlers,
                     .bus = layout->cpu->bus};
    gf_mgba_tap_watch(NULL, 0);
    gf_mgba_tap_rehook();
}

void gf_mgba_tap_close(void) {
    gf_mgba_tap_unhook();
    *tap = (MgbaTap){0};
}

void gf_mgba_tap_trace(unsigned wants) {
    gf_mgba_tap_unhook();
    tap->wants = wants;
    gf_mgba_forget_sites();
    gf_mgba_tap_rehook();
}

void gf_mgba_tap_before_frame(void) {
    for (ptrdiff_t i = 0; i < arrlen(tap->held); i++)
        gf_events_add(tap->events, tap->held[i]);
    if (tap->held)
        arrdeln(tap->held, 0, arrlen(tap->held));
}

void gf_mgba_tap_after_frame(void) {
    if (tap->at.cpu)
        gf_mgba_check_astray();
    if (!tap->wants)
        return;
    const MgbaCpu *cpu = tap->at.cpu;
    gf_mgba_catch_up(gf_mgba_next_instruction(cpu), gf_mgba_now());
    gf_mgba_end_drawing();
    gf_events_add(tap->events, (GfEvent){.time = tap->blank, .kind = GF_EVENT_FRAME});
    tap->last = GF_MAX(tap->last, tap->blank);
    tap->frame++;
    /* mGBA 0.10 stretches a line by two cycles when an interrupt begins at the very moment that it does. */
    uint32_t length = gf_mgba_next_blank(&tap->at) - tap->blank_clock;
    tap->lost_clock |= length < GBA_FRAME_CYCLES || length > GBA_FRAME_CYCLES + GBA_LINE_CYCLES;
    tap->blank += length;
    tap->blank_clock += length;
}

bool gf_mgba_tap_is_true(GfError *error) {
    return !tap->lost_clock ||
           gf_error(error,
                    "cannot count cycles: the frames of this build of mGBA do not keep to its own clock; "
                    "use Debian's libretro-mgba");
}

void gf_mgba_tap_print(GfEvents *events, const char *line) {
    GfEventKind kind = GF_EVENT_LOG;
    if (strncmp(line, SECTION_BEGIN, strlen(SECTION_BEGIN)) == 0)
        kind = GF_EVENT_SECTION_BEGIN;
    else if (strncmp(line, SECTION_END, strlen(SECTION_END)) == 0)
        kind = GF_EVENT_SECTION_END;
    if (tap->wants || kind == GF_EVENT_LOG)
        gf_events_text(events, kind, gf_mgba_time_of_notice(),
                       kind == GF_EVENT_LOG ? line : strchr(line, ':') + 1);
}

uint64_t gf_mgba_time_of_notice(void) {
    if (!tap->wants)
        return 0;
    uint64_t now = gf_mgba_now();
    gf_mgba_end_turns();
    gf_mgba_leave_loop(now);
    tap->last = now;
    return GF_MIN(now, tap->blank);
}
