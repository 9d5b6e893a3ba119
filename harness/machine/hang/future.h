/* Looking ahead: whether a game stays in its loop, with a still picture, whatever is pressed. These calls run
   the machine on, so give them a copy. Each is false as soon as the game shows a sign of life, or crashes. */
#pragma once

#include "machine/hang/loop.h"

/* Zero all but `machine`. Free `loop` afterwards. */
typedef struct {
    GfMachine *machine;
    GfLoop loop;
    uint64_t picture_hash;
    /* While video memory and registers keep this hash, the picture is taken to be still, and is not fetched.
       0 has it always fetched. */
    uint64_t video_hash;
} GfFuture;

/* Whether the loop does not tick, and tests no condition at all, as `for (;;);` does. */
static inline bool gf_future_is_endless(const GfFuture *future) {
    return !future->loop.ticks && future->loop.exits.is_endless;
}

/* Runs a few frames, and fills in the rest. Most healthy games go no further. */
bool gf_future_glance(GfFuture *future);
/* After that: presses every button and key at once, which most menus answer. */
bool gf_future_ignores_chord(GfFuture *future);
/* After that: presses each button briefly, which completes the loop. */
bool gf_future_ignores_buttons(GfFuture *future);
/* After that: presses each key, if the console has a keyboard. */
bool gf_future_ignores_keys(GfFuture *future);
/* After that: holds each button at length. */
bool gf_future_ignores_holds(GfFuture *future);
/* Runs up to frame `goal` with nothing pressed, and then a few more to see that the loop is the same. */
bool gf_future_lasts_until(GfFuture *future, int goal);
/* Runs up to frame `goal` under a trace. It tells a loop that is never left from one that is called again and
   again, by a game whose every tick takes seconds. */
bool gf_future_stays_until(GfFuture *future, int goal);
