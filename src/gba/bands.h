/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* Where the fast loop samples a ray: bands of depth, each with a longer step than the last. */
#ifndef VOXEL_BANDS_H
#define VOXEL_BANDS_H

#include "ray.h"

typedef struct {
    int end;   /* the depth of its last sample */
    int step;  /* a power of two */
    int tall;  /* a step that would draw this many rows or more is split... */
    int parts; /* ...and taken again in this many: 1, 2 or 4 */
    int group; /* 1, 2 or 4 samples: all but the first are found by hops across the far map */
    bool far;  /* reads the blurred map */
    /* Pixels to a turn, 1 to 4, of the loops that draw a step and a part of one. More take more IWRAM. */
    int unroll, part_unroll;
} Band;

/* A streak is one sample stretched over many rows. Splitting only the steps that would make one spends
 * samples where they show, and since a column has only so many rows, it bounds how many more there can be. */
#if defined VOXEL_128_SAMPLES /* the usual workload for comparing with other renderers */
enum { SAMPLES = 128, KEEPS_PACE = false };
static const Band bands[] = {
    {.end = 64, .step = 2, .parts = 1, .group = 1, .unroll = 4},
    {.end = 128, .step = 2, .parts = 1, .group = 2, .far = true, .unroll = 4},
    {.end = 272, .step = 4, .parts = 1, .group = 4, .far = true, .unroll = 4},
    {.end = 512, .step = 8, .parts = 1, .group = 4, .far = true, .unroll = 4},
};
#elif defined VOXEL_WIDE /* twice the columns, and the strips to copy as well */
enum { SAMPLES = 51, KEEPS_PACE = true };
static const Band bands[] = {
    {.end = 32, .step = 4, .tall = 5, .parts = 4, .group = 1, .unroll = 4, .part_unroll = 4},
    {.end = 64, .step = 4, .tall = 5, .parts = 2, .group = 1, .unroll = 4, .part_unroll = 4},
    {.end = 192, .step = 8, .tall = 5, .parts = 2, .group = 2, .far = true, .unroll = 4, .part_unroll = 4},
    {.end = 512, .step = 16, .tall = 5, .parts = 2, .group = 2, .far = true, .unroll = 4, .part_unroll = 2},
};
#else
enum { SAMPLES = 53, KEEPS_PACE = true };
static const Band bands[] = {
    {.end = 32, .step = 4, .tall = 5, .parts = 4, .group = 1, .unroll = 4, .part_unroll = 3},
    {.end = 64, .step = 4, .tall = 5, .parts = 2, .group = 1, .unroll = 4, .part_unroll = 2},
    {.end = 224, .step = 8, .tall = 5, .parts = 2, .group = 2, .far = true, .unroll = 3, .part_unroll = 2},
    {.end = 512, .step = 16, .tall = 4, .parts = 2, .group = 2, .far = true, .unroll = 3, .part_unroll = 2},
};
#endif

enum { BANDS = sizeof bands / sizeof *bands, START_DEPTH = NEAR_DEPTH - 1 };

/* A place on the map in one word, so that one add moves it: y above x, each with 6 bits of fraction. */
typedef uint32_t Place;
enum { PLACE_BITS = 6, PLACE_Y_SHIFT = 16 };

ALWAYS_INLINE Place place_of(const VoxelCamera *camera) {
    enum { SHIFT = VOXEL_UNIT_BITS - PLACE_BITS };
    return ((Place)(camera->y >> SHIFT) << PLACE_Y_SHIFT) + (Place)(camera->x >> SHIFT);
}

/* How far a ray moves in one texel of depth, and in four. Long steps add up, so they use the more exact. */
typedef struct {
    Place one, four;
} Strides;

ALWAYS_INLINE Place place_move(const Ray *ray, int depth_bits) {
    int shift = RAY_BITS - PLACE_BITS - depth_bits;
    return ((Place)round_off(ray->dy, shift) << PLACE_Y_SHIFT) + (Place)round_off(ray->dx, shift);
}

ALWAYS_INLINE Strides strides_of(const Ray *ray) {
    return (Strides){place_move(ray, 0), place_move(ray, 2)};
}

ALWAYS_INLINE Place strides_over(Strides strides, int depth) {
    return depth % 4 ? strides.one * depth : strides.four * (depth / 4);
}

/* A step in whole texels of the far map, as a distance in that array. It is up to half a texel out, and it
 * does not wrap: the map's margins see to that. */
ALWAYS_INLINE int32_t band_hop(const Ray *ray, const Band *band) {
    int shift = RAY_BITS + 1 - __builtin_ctz(band->step);
    return round_off(ray->dy, shift) * TERRAIN_FAR_SIZE + round_off(ray->dx, shift);
}

/* What the tuned voxel_column must draw, in the steps that end nearer than `limit`. Only tests link it. */
int voxel_column_plain(const Ray *ray, uint8_t *pixel, int limit);

#endif
