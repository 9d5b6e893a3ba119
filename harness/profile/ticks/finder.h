/* Finds where ticks start in a trace. This is the definition of a tick:

   - One starts when the main code leaves a wait, even one that took no time, and then works. gap.h says what
     work is. A wait elsewhere in the same frame is for a line of the picture, and starts none.
   - While the main code does none, for good or for GF_IDLE_FRAMES frames, the game lives in its interrupt,
   and each frame's first interrupt starts one.
   - A handler that has not returned for as many frames is the main code.
   - If the user has named a function, each call of that starts one, and nothing else does. */
#pragma once

#include "console/trace.h"
#include "profile/source.h"
#include "profile/ticks/tick.h"

/* A game that waits for longer than this between two turns runs at under 4 ticks a second. */
enum { GF_IDLE_FRAMES = 16 };

typedef struct GfTickFinder GfTickFinder;

typedef struct {
    GfSymbols *symbols; /* it must outlive the finder */
    int first_frame, frame_cycles;
    const GfEntry *entries;   /* an stb_ds array of the named function's, which is copied; or NULL */
    bool finds_skipped_waits; /* those that take no time, which needs the flow; not if the user names the
                                 waits */
    GfTick **ticks; /* an stb_ds array, which is up to date after each frame; its last is still open */
    /* The cycles so far that a console needs beyond the emulator's. */
    int64_t (*excess)(const void *user);
    const void *user;
} GfTickFinderDesc;

/* What the profiler knows once it has taken an event. */
typedef struct {
    uint64_t shift;  /* from the event's time to the profile's */
    uint64_t waited; /* cycles, since the profile began */
    bool is_idle;    /* the main code is in a function that the user calls a wait */
} GfTickClock;

GfTickFinder *gf_tick_finder_new(const GfTickFinderDesc *desc);
void gf_tick_finder_free(GfTickFinder *finder);
/* Takes events of the main CPU for which one clock holds. */
void gf_tick_finder_take(GfTickFinder *finder, const GfEvent *events, size_t count, const GfTickClock *clock);
/* Call it before a START that does not go on from the last event, as after a seek or a power cycle. */
void gf_tick_finder_restart(GfTickFinder *finder);

/* How the game stands at the end of a frame. */
typedef struct {
    bool is_waiting;
    int idle_frames;      /* in which the main code has only waited, since it last worked */
    int last_idle_frames; /* the same, before the latest tick */
    bool skips_waits;     /* a tick has started from a wait that took no time */
} GfTickPace;

GfTickPace gf_tick_finder_pace(const GfTickFinder *finder);
