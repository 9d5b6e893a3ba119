/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* Voxel Space terrain for the Game Boy Advance: a 90 degree view, 512 texels deep, of a map that wraps. It
 * owns BG2, both bitmap pages, the background palette and DMA 0. Interrupts stay the game's, and sprites too
 * unless it uses voxel_objects.h. It copies with DMA 3, so an interrupt handler must not use that.
 * A build links one display (display_*.c) and one inner loop (column_*.c); see docs/gba-voxel.md. */
#ifndef VOXEL_H
#define VOXEL_H

#include <stdbool.h>

#include "terrain.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Positions and heights count 1/256 of a texel. */
enum { VOXEL_UNIT_BITS = 8, VOXEL_UNIT = 1 << VOXEL_UNIT_BITS };

typedef struct {
    int32_t x, y;    /* any values: the map wraps */
    int32_t height;  /* 0 to 511 texels; the ground lies between 0 and 255 */
    uint16_t yaw;    /* 65,536 to a turn, from +x towards +y, which is to the right */
    int16_t horizon; /* the screen row of eye level; it may be off the screen */
} VoxelCamera;

/* Sets the video mode, palette and cartridge timing, turns sprites off, and forgets any objects.
 * The terrain must outlive its use. */
void voxel_init(const VoxelTerrain *terrain);

/* Fades the sky between two RGB15 colours. It starts as the terrain's plain one. */
void voxel_set_sky(uint16_t zenith, uint16_t horizon);

/* Draws one picture on the hidden page. */
void voxel_render(const VoxelCamera *camera);

/* Halts until the vertical blank and shows that picture. Returns the frames for which the last one stayed. */
int voxel_show(void);

/* Call this from the vertical blank interrupt, which must also set its bit in BIOS_IRQ_FLAGS. */
void voxel_vblank(void);

/* The height of the ground at a position. */
int32_t voxel_ground(const VoxelTerrain *terrain, int32_t x, int32_t y);

enum { VOXEL_SCALE_BITS = 12 };

typedef struct {
    int32_t x, y;  /* in 1/256 of a pixel, from the screen's top left corner; it may be off the screen */
    int32_t depth; /* along the camera's axis */
    int32_t scale; /* the pixels that one texel of height takes there, with VOXEL_SCALE_BITS of fraction */
} VoxelPoint;

/* Where a point appears, whether or not the ground hides it. False if it is not 5 to 512 texels in front of
 * the camera. Of a point's copies on the wrapping map, it takes the nearest. It is in view.c. */
bool voxel_project(const VoxelCamera *camera, int32_t x, int32_t y, int32_t height, VoxelPoint *point);

#ifdef __cplusplus
}
#endif

#endif
