/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* Puts objects that have been projected on the screen, as affine sprites. */
#ifndef VOXEL_OBJECT_SPRITES_H
#define VOXEL_OBJECT_SPRITES_H

#include "ground_probe.h"
#include "voxel_objects.h"

typedef struct {
    Probe probe; /* the rows of ground in front of it, in each of its columns */
    uint8_t side, palette;
    int16_t left, top; /* in pixels, as `side` is */
    const VoxelSprite *sprite;
    int32_t depth;
} ObjectInView;

/* Rewrites the library's share of OAM and of the sprite tiles, so call it in the vertical blank. The objects
 * are nearest first. A column of their probes is 1 << column_bits pixels wide.
 * Returns how many got a sprite. */
__attribute__((long_call)) int object_sprites_show(ObjectInView *const *objects, int count, int column_bits);

#endif
