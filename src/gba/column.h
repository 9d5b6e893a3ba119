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

/* Whether a display that is running late may draw two columns with one ray. */
extern const bool voxel_columns_may_merge;

#endif
