/* The core runs an event when the instruction is over in which it fell due, and tells it how late that is.
   Those here make up for that exactly, and so can run at their very time. What needs the CPU, such as an
   interrupt or DMA, they leave to events of its own, which are never run ahead. */
#include "emulator/mgba/skip_events.h"

#include <string.h>

static bool video_is_unnoticed(unsigned polls) {
    bool starts_line = gf_le16(gf_mgba.io + GBA_DISPSTAT) & GBA_DISPSTAT_IN_HBLANK;
    if (polls & (GBA_POLLS_DISPSTAT | GBA_POLLS_IF))
        return false;
    if (!starts_line)
        return true;
    /* The blank ends the frame, and the keypad's interrupt at the top of the picture does not allow for
       lateness. */
    int32_t line = gf_mgba.video->line + 1;
    return !(polls & GBA_POLLS_VCOUNT) && line != GBA_HEIGHT && line != GBA_LINES;
}

static bool is_unnoticed(const MgbaEvent *event, unsigned polls) {
    static const char timer[] = "GBA Timer";
    if (event == &gf_mgba.video->event)
        return video_is_unnoticed(polls);
    if (event == gf_mgba.sample_event)
        return true;
    return !(polls & GBA_POLLS_IF) && event->name && strncmp(event->name, timer, sizeof timer - 1) == 0;
}

int32_t gf_mgba_run_unnoticed_events(MgbaCpu *cpu, unsigned polls, int32_t limit) {
    MgbaTiming *timing = gf_mgba.timing;
    int32_t cycles = cpu->cycles;
    for (;;) {
        MgbaEvent *event = timing->event_lists[0];
        int32_t due = (int32_t)(event->when - timing->master_cycles);
        if (due >= limit || !is_unnoticed(event, polls))
            return due;
        timing->event_lists[0] = event->next;
        cpu->cycles = due;
        event->callback(timing, event->context, 0);
        cpu->cycles = cycles;
    }
}
