/* The core runs an event when the instruction is over in which it fell due, and tells it how late that is.
   Those here make up for that exactly, and so can run at their very time. What needs the CPU, such as an
   interrupt or DMA, they leave to events of its own, which are never run ahead. */
#include "emulator/mgba/skip_events.h"

#include <string.h>

enum { PROOFS = 8, MOST_KINDS = 16 };

/* What the core's own runs of one kind of event have shown. */
typedef struct {
    MgbaCallback callback;
    uint32_t interval, cycles_late; /* of the last run */
    int proofs;
} Kind;

static Kind kinds[MOST_KINDS];
static uint64_t events_run_ahead;

/* The event whose next run is watched. It is the first that is due, so it never outlasts a frame. */
static struct {
    MgbaEvent *event;
    Kind *kind;
} trial;

static bool is_in_hblank(void) {
    return gf_le16(gf_mgba.io + GBA_DISPSTAT) & GBA_DISPSTAT_IN_HBLANK;
}

static bool video_is_unnoticed(unsigned polls) {
    if (polls & (GBA_POLLS_DISPSTAT | GBA_POLLS_IF))
        return false;
    if (!is_in_hblank())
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

/* It must leave the CPU alone, start a line just when that is expected, and come again after the same time as
   it did when it was late by another amount. */
static void on_trial(MgbaTiming *timing, void *context, uint32_t cycles_late) {
    MgbaEvent *event = trial.event;
    Kind *kind = trial.kind;
    MgbaCpu before = *gf_mgba.cpu;
    uint32_t when = event->when;
    int32_t next_line = gf_mgba.video->line + (event == &gf_mgba.video->event && is_in_hblank());
    event->callback = kind->callback;
    event->callback(timing, context, cycles_late);

    bool leaves_cpu = memcmp(&before, gf_mgba.cpu, offsetof(MgbaCpu, next_event)) == 0;
    bool agrees =
        leaves_cpu && gf_le16(gf_mgba.io + GBA_VCOUNT) == next_line && event->when - when == kind->interval;
    kind->proofs = agrees ? kind->proofs + (cycles_late != kind->cycles_late) : 0;
    kind->interval = event->when - when;
    kind->cycles_late = cycles_late;
}

/* NULL if there is no room for another. */
static Kind *find_kind(MgbaCallback callback) {
    for (Kind *kind = kinds; kind < kinds + MOST_KINDS; kind++) {
        if (!kind->callback)
            kind->callback = callback;
        if (kind->callback == callback)
            return kind;
    }
    return NULL;
}

static void begin_trial(MgbaEvent *event, Kind *kind) {
    trial.event = event;
    trial.kind = kind;
    event->callback = on_trial;
}

void gf_mgba_open_event_skip(void) {
    memset(kinds, 0, sizeof kinds);
    events_run_ahead = 0;
}

uint64_t gf_mgba_events_run_ahead(void) {
    return events_run_ahead;
}

int32_t gf_mgba_run_unnoticed_events(MgbaCpu *cpu, unsigned polls, int32_t limit) {
    MgbaTiming *timing = gf_mgba.timing;
    int32_t cycles = cpu->cycles;
    for (;;) {
        MgbaEvent *event = timing->event_lists[0];
        int32_t due = (int32_t)(event->when - timing->master_cycles);
        if (due >= limit || !is_unnoticed(event, polls) || event->callback == on_trial)
            return due;
        Kind *kind = find_kind(event->callback);
        if (!kind)
            return due;
        if (kind->proofs < PROOFS) {
            begin_trial(event, kind);
            return due;
        }
        events_run_ahead++;
        timing->event_lists[0] = event->next;
        cpu->cycles = due;
        event->callback(timing, event->context, 0);
        cpu->cycles = cycles;
    }
}
