/* A tap's way to its sink: events gathered into batches, those held back for the next frame, and the watched
   addresses. */
#pragma once

#include "console/trace.h"

enum { GF_EVENT_BATCH = 512, GF_WATCH_FILTER = 4096, GF_RECENT_HAZARDS = 1024 };

typedef struct {
    uint32_t address;
    bool reached; /* in this frame */
} GfWatch;

typedef struct {
    GfEventSink sink;
    void *user;
    size_t count;
    GfEvent batch[GF_EVENT_BATCH];
    GfEvent *late; /* an stb_ds array */

    GfFaultKinds crashes; /* those seen in this frame */
    /* The keys of the hazards that have been passed on: all in an stb_ds map, and most in a cache before it.
     */
    struct {
        uint64_t key;
        bool value;
    } * hazards;
    uint64_t recent_hazards[GF_RECENT_HAZARDS];
    bool stops_run;   /* this frame brought a fault or an arrival */
    GfWatch *watches; /* an stb_ds array */
    bool maybe_watched[GF_WATCH_FILTER];
} GfEvents;

void gf_events_free(GfEvents *events);
void gf_events_flush(GfEvents *events);
/* Flushes, and then passes on events that were gathered elsewhere. */
void gf_events_send_batch(GfEvents *events, const GfEvent *batch, size_t count);

static inline void gf_events_add(GfEvents *events, GfEvent event) {
    events->batch[events->count] = event;
    if (++events->count == GF_EVENT_BATCH)
        gf_events_flush(events);
}

/* A core ends a frame only between instructions, so the last one's events can lie past the frame's end. Such
   late events are held back, and the tap releases them once it has sent the FRAME event. */

/* Room for one more late event. */
GfEvent *gf_events_late_slot(GfEvents *events);
void gf_events_release_late(GfEvents *events);
/* For a trace that starts anew: they are older than its START. */
void gf_events_drop_late(GfEvents *events);

/* Adds a FRAME event. `next` is the instruction that the CPU will run next, or 0 if that is not wanted. If
   late events have yet to take the CPU there, the event gets the place that it has reached without them. */
void gf_events_add_frame(GfEvents *events, uint64_t time, uint32_t next, uint32_t excess);

/* For a tap's hot path: adds an event that holds no pointer, or holds it back. */
__attribute__((always_inline)) static inline void gf_events_put(GfEvents *events, bool is_late,
                                                                GfEvent event) {
    GfEvent *slot = is_late ? gf_events_late_slot(events) : &events->batch[events->count++];
    /* Member by member: a copy of the struct would go through the stack, and stall the host. */
    slot->time = event.time;
    slot->kind = event.kind;
    slot->cpu = event.cpu;
    slot->from = event.from;
    slot->to = event.to;
    slot->sp = event.sp;
    slot->cycles = event.cycles;
    slot->excess = event.excess;
    if (events->count == GF_EVENT_BATCH)
        gf_events_flush(events);
}

/* The same for an event with a whole `dma`. */
void gf_events_put_dma(GfEvents *events, bool is_late, GfEvent event);

/* These two flush, so the text and the video event need not outlast the call. */
void gf_events_text(GfEvents *events, GfEventKind kind, uint64_t time, const char *text);
void gf_events_video(GfEvents *events, uint64_t time, GfVideoEvent video);
/* Passes on the first crash of each kind in a frame, and the first hazard of each kind and instruction. It
   then ends the run after that frame, which is how the machine knows the frame. It flushes too. */
void gf_events_fault(GfEvents *events, uint64_t time, const GfFault *fault);
/* The same for a crash with no details. */
void gf_events_crash(GfEvents *events, uint64_t time, GfFaultKind crash, uint32_t from);

static inline uint64_t gf_hazard_key(GfFaultKind kind, uint32_t instruction) {
    return (uint64_t)kind << 32 | instruction;
}

static inline size_t gf_recent_hazard_slot(GfFaultKind kind, uint32_t instruction) {
    return (instruction + 131U * kind) % GF_RECENT_HAZARDS;
}

/* A quick test that spares a tap the work of describing a repeat: true for nearly every one. */
static inline bool gf_events_is_repeat(const GfEvents *events, GfFaultKind kind, uint32_t instruction) {
    return events->recent_hazards[gf_recent_hazard_slot(kind, instruction)] ==
           gf_hazard_key(kind, instruction);
}

/* Call it when a state is loaded, so that a search meets each hazard again. */
void gf_events_forget_hazards(GfEvents *events);

/* Replaces the watched addresses. */
void gf_events_watch(GfEvents *events, const uint32_t *addresses, size_t count);
/* A quick test for a tap's hot path: false for nearly every address that is not watched. */
static inline bool gf_events_maybe_watched(const GfEvents *events, uint32_t address) {
    return events->maybe_watched[address / 2 % GF_WATCH_FILTER];
}
/* Makes that test true for an address that a tap has its own reason to look at, until the watches change. */
static inline void gf_events_suspect(GfEvents *events, uint32_t address) {
    events->maybe_watched[address / 2 % GF_WATCH_FILTER] = true;
}
/* If the address is watched, passes on the frame's first arrival there, and ends the run after that frame. */
void gf_events_arrive(GfEvents *events, uint64_t time, uint32_t address);

/* The host calls it after each frame. It flushes, and says whether the run must stop. */
bool gf_events_end_frame(GfEvents *events);
