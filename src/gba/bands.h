/* Where the fast loop samples a ray: bands of depth, each with a longer step than the last. */
#ifndef VOXEL_BANDS_H
#define VOXEL_BANDS_H

#include "ray.h"

typedef struct {
    int end;   /* the depth of its last sample */
    int step;  /* a power of two */
    int parts; /* 1, 2 or 4: a step that would draw TALL_ROWS or more is taken again in this many */
    bool far;  /* reads the blurred map */
} Band;

/* A streak is one sample stretched over many rows. Splitting only the steps that would make one spends
 * samples where they show, and since a column has only so many rows, it bounds how many more there can be. */
#if defined VOXEL_128_SAMPLES /* the usual workload for comparing with other renderers */
enum { TALL_ROWS = SCREEN_HEIGHT };
static const Band bands[] = {
    {64, 2, 1, false},
    {132, 2, 1, true},
    {264, 4, 1, true},
    {512, 8, 1, true},
};
#else
enum { TALL_ROWS = 5 };
static const Band bands[] = {
    {32, 4, 4, false},
    {64, 4, 2, false},
    {288, 8, 2, true},
    {512, 16, 2, true},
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

#endif
