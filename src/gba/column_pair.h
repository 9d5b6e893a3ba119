/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* How the mode 4 displays draw: two columns at a time, which share one ray if the picture is running late. */
#ifndef VOXEL_COLUMN_PAIR_H
#define VOXEL_COLUMN_PAIR_H

#include <stddef.h>

#include "column.h"

/* Turns what an older, taller column left above a new one back into sky, and notes the new height. */
ALWAYS_INLINE void column_trim(uint8_t *bottom, uint8_t *skyline, int new_rows) {
    int old_rows = *skyline;
    *skyline = (uint8_t)new_rows;
    for (int row = new_rows; row < old_rows; row += 4) { /* up to COLUMN_OVERSHOOT rows too many */
        uint8_t *pixel = bottom + row * COLUMN_STRIDE;
        pixel[0] = 0, pixel[COLUMN_STRIDE] = 0, pixel[2 * COLUMN_STRIDE] = 0, pixel[3 * COLUMN_STRIDE] = 0;
    }
}

/* Copies a column, with some of the sky above it, to the one `width` bytes to its right. */
ALWAYS_INLINE void column_copy(uint8_t *pixel, int width, int rows) {
    enum { ROWS_A_TURN = 8 };
    _Static_assert(SCREEN_HEIGHT % ROWS_A_TURN == 0, "a full column must end with a turn");
    for (; rows > 0; rows -= ROWS_A_TURN, pixel += ROWS_A_TURN * COLUMN_STRIDE) {
#pragma GCC unroll ROWS_A_TURN
        for (int row = 0; row < ROWS_A_TURN; row++)
            pixel[row * COLUMN_STRIDE + width] = pixel[row * COLUMN_STRIDE];
    }
}

/* Draws columns x and x + 1, each `width` bytes wide, and moves the ray and the probes past them.
 * `skyline` has the rows of ground that the two had, and gets those that they have now. */
ALWAYS_INLINE void column_pair_draw(Ray *ray, RaySweep sweep, Probe **probes, int x, bool merged,
                                    uint8_t *bottom, int width, uint8_t *skyline) {
    ray->probes = (*probes)->first <= x ? *probes : NULL;
    ray->column = x;
    int rows;
    if (__builtin_expect(merged, false)) {
        RaySweep half = {sweep.dx >> 1, sweep.dy >> 1};
        ray_next(ray, half);
        rows = voxel_column(ray, bottom);
        column_trim(bottom, skyline, rows);
        ray_next(ray, (RaySweep){sweep.dx - half.dx, sweep.dy - half.dy});
        column_copy(bottom, width, rows);
    } else {
        column_trim(bottom, skyline, voxel_column(ray, bottom));
        ray_next(ray, sweep);
        ray->column = x + 1;
        rows = voxel_column(ray, bottom + width);
    }
    column_trim(bottom + width, skyline + 1, rows);
    ray_next(ray, sweep);
    if (ray->probes)
        probes_drop_ended(probes, x + 1);
}

#endif
