/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* The layout of the tables that tools/make_tables.c writes: one row for each depth that is sampled. */
#ifndef VOXEL_TABLES_H
#define VOXEL_TABLES_H

#include <stdint.h>

enum {
    TABLE_DEPTHS = 170, /* steps of one texel, and one more for every 64 of depth */
    TABLE_WIDTH = 1024, /* a power of two, though the ends go unused, so that a row is found by a shift */
    TABLE_DIRECTION_BITS = 8, /* of fraction, in the direction that indexes `offset` */
    TABLE_OFFSET_BITS = 6,    /* of fraction, so that 16 bits wrap exactly as the map does */
};

/* Both are indexed from the middle, by a signed value. */
typedef struct {
    uint16_t offset[TABLE_WIDTH]; /* the x table: how far along one axis a ray of that direction has gone */
    int16_t rise[TABLE_WIDTH];    /* the height table: rows above the horizon, by height above the camera */
} TableRow;

extern const TableRow voxel_tables[TABLE_DEPTHS];

#endif
