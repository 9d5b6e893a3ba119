/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* Things in the landscape: sprites that grow as they come near, and that the ground in front of them hides.
 * They need column_fast.c, built with VOXEL_OBJECTS, and objects.c, object_sprites.c and view.c. */
#ifndef VOXEL_OBJECTS_H
#define VOXEL_OBJECTS_H

#include "sprite.h"
#include "voxel.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The nearest this many in view are shown. They take the last 24 entries of OAM, the last 24 of its 32 affine
 * matrices, and the sprite tiles from 768 on. They have priority 1, and BG2 gets 2. */
enum { VOXEL_MAX_SHOWN = 24, VOXEL_FIRST_TILE = 768 };

/* On the screen an object grows no larger than this, in pixels. */
enum { VOXEL_MAX_OBJECT_PIXELS = 128 };

typedef struct {
    int32_t x, y;              /* any values: the map wraps, and the copy nearest to the camera is shown */
    int32_t height;            /* of the picture's bottom edge, 0 to 511 texels */
    int32_t size;              /* of the picture's side, up to 512 texels; 0 hides it */
    const VoxelSprite *sprite; /* NULL hides it */
    uint8_t palette; /* the bank of the sprite palette, 0 to 15, where the game has put its colours */
} VoxelObject;

/* Each voxel_render from now on reads this array, which stays the game's to change, and voxel_show shows what
 * it found. Call it after voxel_init. It turns sprites on, with their tiles in one dimension. */
void voxel_set_objects(const VoxelObject *objects, int count);

/* How many objects the last voxel_show gave a sprite: those that the ground hides whole get none. */
int voxel_objects_shown(void);

#ifdef __cplusplus
}
#endif

#endif
