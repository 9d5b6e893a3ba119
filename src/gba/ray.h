/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* The projection that every version shares: one ray across the map for each column of the picture. */
#ifndef VOXEL_RAY_H
#define VOXEL_RAY_H

#include <stdbool.h>

#include "ground_probe.h"
#include "hardware.h"
#include "projection.h"
#include "voxel.h"

enum { RAY_BITS = 20, SINE_BITS = 14, QUARTER_TURN = 0x4000 };

typedef struct {
    int32_t dx, dy; /* texels for each texel of depth, with RAY_BITS of fraction */
    VoxelCamera camera;
    VoxelTerrain terrain;
    const Probe *probes; /* NULL, or a list of which some are in this column */
    int column;          /* needed only with probes */
} Ray;

ALWAYS_INLINE int32_t round_off(int32_t value, int bits) {
    return (value + (1 << (bits - 1))) >> bits;
}

/* To within 1/4000, with SINE_BITS of fraction. A polynomial, so that a constant angle folds away. */
ALWAYS_INLINE int32_t sine(uint16_t angle) {
    enum { LINEAR = 25728, CUBIC = 10520, QUINTIC = 1176 };
    int32_t x = angle < 2 * QUARTER_TURN ? angle : angle - 2 * QUARTER_TURN;
    if (x > QUARTER_TURN)
        x = 2 * QUARTER_TURN - x;
    int32_t square = x * x >> SINE_BITS;
    int32_t y = x * (LINEAR - (square * (CUBIC - (square * QUINTIC >> SINE_BITS)) >> SINE_BITS)) >> SINE_BITS;
    return angle < 2 * QUARTER_TURN ? y : -y;
}

ALWAYS_INLINE int32_t cosine(uint16_t angle) {
    return sine((uint16_t)(angle + QUARTER_TURN));
}

/* What takes a ray from one column to the next. */
typedef struct {
    int32_t dx, dy;
} RaySweep;

/* Aims at the middle of the leftmost of `columns`, of which `in_view` fill the screen's width. */
ALWAYS_INLINE RaySweep ray_aim(Ray *ray, uint16_t yaw, int columns, int in_view) {
    int32_t forward_x = cosine(yaw) * (1 << (RAY_BITS - SINE_BITS));
    int32_t forward_y = sine(yaw) * (1 << (RAY_BITS - SINE_BITS));
    RaySweep sweep = {-2 * forward_y / in_view, 2 * forward_x / in_view};
    ray->dx = forward_x - sweep.dx * (columns - 1) / 2;
    ray->dy = forward_y - sweep.dy * (columns - 1) / 2;
    return sweep;
}

ALWAYS_INLINE void ray_next(Ray *ray, RaySweep sweep) {
    ray->dx += sweep.dx;
    ray->dy += sweep.dy;
}

#endif
