#include "emulator/mgba/tap.h"

#include <string.h>

#include "base/error.h"
#include "emulator/mgba/bios_calls.h"
#include "emulator/mgba/breakpoints.h"
#include "emulator/mgba/bus.h"
#include "emulator/mgba/console_time.h"
#include "emulator/mgba/crashes.h"
#include "emulator/mgba/dma_trace.h"
#include "emulator/mgba/drawing.h"
#include "emulator/mgba/flow.h"
#include "emulator/mgba/interrupts.h"
#include "emulator/mgba/ram.h"
#include "emulator/mgba/scheduler.h"
#include "emulator/mgba/skip_dma.h"
#include "emulator/mgba/skip_events.h"
#include "emulator/mgba/skip_fifos.h"
#include "emulator/mgba/skip_sound.h"
#include "emulator/mgba/skip_turns.h"
#include "emulator/mgba/sound.h"
#include "emulator/mgba/stops.h"
#include "emulator/mgba/transfers.h"
#include "emulator/mgba/turns.h"
#include "emulator/mgba/waits.h"
#include "emulator/mgba/watched_ram.h"

static MgbaStream *const stream = &gf_mgba_stream;

static void start_trace(void) {
    gf_mgba_forget_turns();
    if (gf_mgba_traces_cpu()) {
        gf_mgba_trace_scheduler();
        gf_mgba_trace_flow();
        gf_mgba_trace_interrupts();
    }
    if (stream->wants & GF_TRACE_VIDEO)
        gf_mgba_trace_drawing();
    gf_mgba_start_console_time();
    gf_mgba_stream_start();
    if (stream->wants & GF_TRACE_SOUND)
        gf_mgba_send_sound_state();
    gf_mgba_start_waits();
    gf_mgba_start_dma_trace();
    gf_events_flush(stream->events);
}

void gf_mgba_tap_suspend(void) {
    gf_mgba_unsubscribe_all();
    gf_events_drop_late(stream->events);
}

static void resume(void) {
    /* A trace remembers for each branch whether it is watched, which is quicker than a test on top of it. */
    gf_mgba_follow_crashes(!gf_mgba_traces_cpu());
    gf_mgba_follow_bios_calls();
    gf_mgba_check_bios_calls();
    gf_mgba_check_bus();
    gf_mgba_watch_ram();
    if (stream->wants)
        start_trace();
}

void gf_mgba_tap_restart(void) {
    gf_mgba_ram_restart();
    gf_mgba_restart_dma_checks();
    gf_mgba_restart_sound_writes();
    resume();
}

/* With this option the core may halt a loop by itself, after some turns. */
static bool may_remove_idle_loops(const char *const *options) {
    for (; *options; options += 2)
        if (strcmp(options[0], "mgba_idle_optimization") == 0 && strcmp(options[1], "Don't Remove") != 0)
            return true;
    return false;
}

void gf_mgba_tap_open(GfEvents *events, const MgbaLayout *layout, const GfEmulatorDesc *desc) {
    gf_mgba_hooks_open(layout);
    gf_mgba_stream_open(events);
    gf_mgba_crashes_open(&desc->layout);
    gf_mgba_ram_open(&desc->layout, desc->ram);
    gf_mgba_bus_open();
    gf_mgba_open_turn_skip(!may_remove_idle_loops(desc->options));
    gf_mgba_open_event_skip();
    gf_mgba_open_sound_skip();
    gf_mgba_open_fifo_skip();
    gf_mgba_open_dma_skip();
    gf_mgba_tap_restart();
}

/* A copy that a hook has forked closes the core in the middle of a frame. */
void gf_mgba_tap_close(void) {
    gf_mgba_stops_end();
    gf_mgba_tap_suspend();
    gf_mgba_ram_close();
    gf_mgba_crashes_close();
    gf_mgba_breakpoints_close();
    *stream = (MgbaStream){0};
}

void gf_mgba_tap_trace(unsigned wants) {
    gf_mgba_tap_suspend();
    stream->wants = wants;
    stream->stepped_block = 0;
    if (wants)
        gf_mgba_forget_sites();
    resume();
}

void gf_mgba_tap_watch(const uint32_t *addresses, size_t count) {
    gf_mgba_watch(addresses, count);
    if (stream->wants)
        gf_mgba_forget_sites();
}

bool gf_mgba_tap_breakpoints(const GfBreakpoints *request, GfHitHook hook, void *user, GfError *error) {
    if (!gf_mgba_set_breakpoints(request, hook, user, error))
        return false;
    gf_mgba_watch_ram();
    gf_mgba_stops_follow_breakpoints();
    return true;
}

void gf_mgba_tap_before_frame(GfStop *stop, bool is_heard) {
    gf_events_release_late(stream->events);
    gf_mgba_skip_sound(!is_heard);
    gf_mgba_skip_fifos(!is_heard);
    gf_mgba_skip_turns(is_heard);
    gf_mgba_stops_begin(stop, stream->wants ? stream->start_clock : gf_mgba_frame_start(&gf_mgba));
}

void gf_mgba_tap_after_frame(void) {
    gf_mgba_unsubscribe(MGBA_SKIPPED_TURNS);
    gf_mgba_stops_end();
    gf_mgba_check_for_empty_code();
    gf_overruns_finish_frame(&gf_mgba_ram.overruns, gf_mgba_clock(&gf_mgba));
    if (!stream->wants)
        return;
    gf_mgba_catch_up(gf_mgba_next_instruction(gf_mgba.cpu), gf_mgba_now());
    gf_mgba_end_drawing();
    gf_mgba_stream_end_frame(gf_mgba_traces_cpu() ? gf_mgba_reported_position()
                                                  : gf_mgba_next_instruction(gf_mgba.cpu));
}

bool gf_mgba_tap_check_clock(GfError *error) {
    if (!stream->lost_clock)
        return true;
    return gf_error(error,
                    "cannot count cycles: the frames of this build of mGBA do not keep to its own clock; "
                    "use Debian's libretro-mgba");
}
