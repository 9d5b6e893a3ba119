/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* What the displays share: two bitmap pages, the pace at which they flip, and the sky. */
#ifndef VOXEL_SCREEN_H
#define VOXEL_SCREEN_H

#include <stdbool.h>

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

/* Starts a picture with its horizon on that row. Returns the hidden page, 0 or 1. */
int screen_begin(int horizon);

static inline void *screen_page(int page) {
    return (void *)((uintptr_t)VRAM + page * PAGE_BYTES);
}

/* The sky's colour on each row of the picture that was begun. */
const uint16_t *screen_sky(void);

/* Vertical blanks since the last flip. */
extern volatile int screen_age;

/* Whether a picture with `frames` to be drawn in is late as it starts column x. Heavy scenes then lose
 * detail in some columns and keep their rate. The head start is what hurried columns can always make up. */
ALWAYS_INLINE bool screen_is_late(int frames, int x, int columns) {
    enum { HEAD_START = 10, SPARE = 7 }; /* in lines */
    int line = REG_VCOUNT - SCREEN_HEIGHT;
    line += (screen_age + (line < 0)) * FRAME_LINES;
    return (line - HEAD_START) * columns > x * (frames * (FRAME_LINES - SPARE) - HEAD_START);
}

#endif
