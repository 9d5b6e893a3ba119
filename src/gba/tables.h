/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* The layout of the tables that tools/make_tables.c writes. Each row has an entry for each depth that is
 * sampled. */
#ifndef VOXEL_TABLES_H
#define VOXEL_TABLES_H

#include <stdint.h>

enum {
    TABLE_DEPTHS = 170, /* steps of one texel, and one more for every 64 of depth */
    TABLE_WIDTH = 256,  /* a power of two, though the end goes unused, so that a row is found by a shift */
    TABLE_ROWS = 1024,  /* indexed from the middle, by a signed value */
    TABLE_DIRECTION_BITS = 8, /* of fraction, in the direction that indexes `offset` */
    TABLE_OFFSET_BITS = 5,    /* of fraction: the map wraps at 15 bits, so two offsets add up within 16 */
};

/* Aligned for DMA in words. */
typedef struct {
    /* The x table: how far along one axis a ray of that direction has gone. */
    _Alignas(uint32_t) uint16_t offset[TABLE_ROWS][TABLE_WIDTH];
    /* The height table: rows above the horizon, by height above the camera. */
    int16_t rise[TABLE_ROWS][TABLE_WIDTH];
} Tables;

extern const Tables voxel_tables;

#endif
