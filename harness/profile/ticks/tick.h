/* One turn of a game's main loop. */
#pragma once

#include <stdint.h>

/* It lasts until the next one starts. Cycles are the main CPU's. */
typedef struct {
    int frame;             /* in which it starts */
    int frames;            /* that end before the next starts; 0 if that one starts in the same frame */
    uint64_t start;        /* from the profile's start */
    uint64_t busy;         /* with the interrupts that break into its wait */
    uint64_t console_busy; /* what the same work takes on a console */
    uint64_t origin;       /* a hash of the wait that it follows, and of the call that led there */
} GfTick;
