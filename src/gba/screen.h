/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* What the displays share: two bitmap pages, the pace at which they flip, and the sky. */
#ifndef VOXEL_SCREEN_H
#define VOXEL_SCREEN_H

#include <stdbool.h>

#include "ground_probe.h"
#include "hardware.h"
#include "voxel.h"

typedef struct {
    int mode;       /* 4 or 5 */
    int min_frames; /* that each picture stays, so that the pace is even */
    /* If given, runs in each vertical blank with the frames since the last flip: 0 just after one. */
    void (*place)(int age);
} ScreenDesc;

/* Clears both pages and turns the display on. */
void screen_init(const ScreenDesc *desc, const VoxelTerrain *terrain);

/* Lays mode 4 pages bottom up, so that a column that overshoots lands in the spare rows after its page. */
void screen_turn_over(void);

/* What objects.c adds to each picture, once a game has asked for objects. */
typedef struct {
    /* Adds to a list the probes of a picture whose columns are 1 << column_bits pixels wide. */
    Probe *(*begin)(const VoxelCamera *camera, int column_bits, Probe *probes);
    void (*show)(void);   /* just after the flip */
    void (*forget)(void); /* in voxel_init: the last level's array may be gone */
} ScreenObjects;

void screen_set_objects(const ScreenObjects *objects);

/* The list of probes for a new picture. It has an end even if there are no objects. */
Probe *screen_probes(const VoxelCamera *camera, int column_bits);

/* Starts a picture with its horizon on that row. Returns the hidden page, 0 or 1. */
int screen_begin(int horizon);

static inline void *screen_page(int page) {
    return (void *)((uintptr_t)VRAM + page * PAGE_BYTES);
}

/* The sky's colour on each row of the picture that was begun. */
const uint16_t *screen_sky(void);

/* Vertical blanks since the last flip. */
extern volatile int screen_age;

/* Lines since the vertical blank in which the last picture was flipped. */
ALWAYS_INLINE int screen_line(void) {
    int line = REG_VCOUNT - SCREEN_HEIGHT;
    return line + (screen_age + (line < 0)) * FRAME_LINES;
}

/* The lines between which a picture should be drawn. */
typedef struct {
    int from, to;
} ScreenPace;

/* For a picture that starts now, and is due `frames` after the last. If the game has left it too little time
 * for that, it aims at a later blank: giving up detail would not win the frame back. */
ALWAYS_INLINE ScreenPace screen_pace(int frames) {
    enum { HEAD_START = 10, SPARE = 8, LEAST = FRAME_LINES * 5 / 8 }; /* in lines */
    int line = screen_line(), to = frames * FRAME_LINES - SPARE;
    while (to - line < frames * LEAST)
        to += FRAME_LINES;
    return (ScreenPace){line + HEAD_START, to};
}

/* Whether the picture is late at column x. An even pace spreads what it gives up over the screen. */
ALWAYS_INLINE bool screen_is_late(ScreenPace pace, int x, int columns) {
    return (screen_line() - pace.from) * columns > x * (pace.to - pace.from);
}

#endif
