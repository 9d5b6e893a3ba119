/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* What a display asks of an inner loop. */
#ifndef VOXEL_COLUMN_H
#define VOXEL_COLUMN_H

#include "ray.h"

/* Bytes from a pixel to the one above it: display_wide.c, built with VOXEL_WIDE, draws into a strip. */
#ifdef VOXEL_WIDE
enum { COLUMN_STRIDE = 16 };
#define voxel_column voxel_wide_column
#else
enum { COLUMN_STRIDE = SCREEN_WIDTH };
#endif

/* Rows past the top that a loop may scribble on. A mode 4 page has ten to spare. */
enum { COLUMN_OVERSHOOT = 3 };

/* Draws the ground that a ray sees, upwards from the bottom pixel, and leaves the sky alone.
 * Returns the pixels covered, SCREEN_HEIGHT at most. */
__attribute__((long_call)) int voxel_column(const Ray *ray, uint8_t *pixel);

/* Turns what an older, taller column left above a new one back into sky. */
ALWAYS_INLINE void column_trim(uint8_t *bottom, int old_rows, int new_rows) {
    uint8_t *pixel = bottom + new_rows * COLUMN_STRIDE;
    int rows = old_rows - new_rows;
    for (; rows >= 4; rows -= 4, pixel += 4 * COLUMN_STRIDE)
        pixel[0] = 0, pixel[COLUMN_STRIDE] = 0, pixel[2 * COLUMN_STRIDE] = 0, pixel[3 * COLUMN_STRIDE] = 0;
    for (; rows > 0; rows--, pixel += COLUMN_STRIDE)
        *pixel = 0;
}

#endif
