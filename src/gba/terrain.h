/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* The maps that voxel_terrain() in voxel.cmake makes from two PNG files. */
#ifndef VOXEL_TERRAIN_H
#define VOXEL_TERRAIN_H

#include <stdint.h>

enum { TERRAIN_BITS = 10, TERRAIN_SIZE = 1 << TERRAIN_BITS, TERRAIN_FAR_SIZE = TERRAIN_SIZE / 2 };

/* Rows from the other end of the far map that are repeated before it and after it. */
enum { TERRAIN_FAR_MARGIN = 20 };

/* A texel is height << 8 | colour, so that one read fetches both. Each map is aligned to its own size. */
typedef struct {
    const uint16_t *near;    /* TERRAIN_SIZE rows of TERRAIN_SIZE texels */
    const uint16_t *far;     /* half as wide, and blurred so that long steps do not shimmer */
    const uint16_t *palette; /* 256 RGB15 colours; 0 is the sky's */
} VoxelTerrain;

static inline int texel_height(uint32_t texel) {
    return (int)(texel >> 8);
}

/* Where the texel at whole coordinates lies in the near map. */
static inline uint32_t terrain_index(int32_t x, int32_t y) {
    return (uint32_t)(y & (TERRAIN_SIZE - 1)) << TERRAIN_BITS | (uint32_t)(x & (TERRAIN_SIZE - 1));
}

#endif
