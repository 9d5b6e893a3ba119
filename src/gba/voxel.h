/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* Voxel Space terrain for the Game Boy Advance: a 90 degree view, 512 texels deep, of a map that wraps. It
 * owns BG2, both bitmap pages, the background palette and DMA 0. Sprites and interrupts stay the game's. A
 * build links one display (display_*.c) and one inner loop (column_*.c); see docs/gba-voxel.md. */
#ifndef VOXEL_H
#define VOXEL_H

#include "terrain.h"

/* Positions and heights count 1/256 of a texel. */
enum { VOXEL_UNIT_BITS = 8, VOXEL_UNIT = 1 << VOXEL_UNIT_BITS };

typedef struct {
    int32_t x, y;    /* any values: the map wraps */
    int32_t height;  /* 0 to 511 texels; the ground lies between 0 and 255 */
    uint16_t yaw;    /* 65,536 to a turn, from +x towards +y, which is to the right */
    int16_t horizon; /* the screen row of eye level; it may be off the screen */
} VoxelCamera;

/* Sets the video mode, palette and cartridge timing. The terrain must outlive its use. */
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

#endif
