/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* The pictures of objects, which voxel_sprite() in voxel.cmake makes from a PNG file. */
#ifndef VOXEL_SPRITE_H
#define VOXEL_SPRITE_H

#include <stdint.h>

/* A picture is kept at each of four sizes: 1, 2, 4 and 8 tiles a side. */
enum { SPRITE_LEVELS = 4, SPRITE_TILES = 1 + 4 + 16 + 64, SPRITE_TILE_SIDE = 8, SPRITE_COLOURS = 16 };

typedef struct {
    uint32_t rows[SPRITE_TILE_SIDE]; /* 4 bits a pixel, with the leftmost lowest */
} SpriteTile;

typedef struct {
    uint16_t colours[SPRITE_COLOURS]; /* RGB15, for one bank of the sprite palette; 0 is clear */
    SpriteTile tiles[SPRITE_TILES];   /* the smallest size first, each row by row */
} VoxelSprite;

static inline int sprite_level_tiles(int level) {
    return 1 << 2 * level;
}

static inline int sprite_first_tile(int level) {
    return 0x15 & (sprite_level_tiles(level) - 1); /* 0, 1, 5 and 21: a bit for each smaller size */
}

#endif
